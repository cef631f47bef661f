# The AWS targets. The Makefile at the root provides BIN, PYTHON and READY.

STACK ?= byline
PARAMETERS ?= infra/parameters.yaml
# The SAM CLI pins an older boto3 than byline needs, so it is installed apart.
SAM ?= sam
# Compiles the zip's bytecode. Empty: uv finds a Python 3.14, or fetches one.
LAMBDA_PYTHON ?=

.PHONY: lambda-zip test-lambda-zip deploy lint-infra

lambda-zip: $(READY)
	$(PYTHON) infra/build_zip.py $(LAMBDA_PYTHON)

# Writes one article with the handler in the zip. It needs x86-64 Linux.
test-lambda-zip: lambda-zip
	$(PYTHON) benchmarks/lambda_start.py --once $(LAMBDA_PYTHON)

deploy: $(READY)
	$(PYTHON) infra/sam_parameters.py $(PARAMETERS) build/parameters.yaml
	$(PYTHON) infra/build_zip.py $(LAMBDA_PYTHON)
	$(SAM) deploy --template-file infra/template.yaml --stack-name $(STACK) --resolve-s3 \
		--capabilities CAPABILITY_IAM --no-fail-on-empty-changeset --parameter-overrides file://build/parameters.yaml

# cfn-lint does not see a broken Next in the state machine. asl-validator does, and needs Node.js.
lint-infra: $(READY)
	$(BIN)/cfn-lint --include-checks I --template infra/template.yaml
	npx --yes asl-validator@4.0.0 --json-path infra/machine.asl.json
