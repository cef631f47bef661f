"""The parts that byline.writer puts together: the reporter, the budget, the repair and the edition."""
