from byline.cli import main

main(prog_name="byline")
