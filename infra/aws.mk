# The AWS targets. The Makefile at the root provides PYTHON and READY.

STACK ?= byline
PARAMETERS ?= infra/parameters.yaml
# The SAM CLI pins an older boto3 than byline needs, so it is installed apart.
SAM ?= sam
# Compiles the zip's bytecode. Empty: uv finds a Python 3.14, or fetches one.
LAMBDA_PYTHON ?=

.PHONY: lambda-zip deploy lint-infra

lambda-zip: $(READY)
	$(PYTHON) infra/build_zip.py $(LAMBDA_PYTHON)

deploy: lambda-zip
	$(SAM) deploy --template-file infra/template.yaml --stack-name $(STACK) --resolve-s3 \
		--capabilities CAPABILITY_IAM --no-fail-on-empty-changeset --parameter-overrides file://$(PARAMETERS)

# cfn-lint does not see a broken Next in the state machine. asl-validator does, and needs Node.js.
lint-infra: $(READY)
	$(dir $(PYTHON))cfn-lint --include-checks I --template infra/template.yaml
	npx --yes asl-validator@4.0.0 --json-path infra/machine.asl.json
