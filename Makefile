SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.DELETE_ON_ERROR:

# Tests, programs and the image compile with the same flags, so they share one build cache.
export CGO_ENABLED := 0
export RAPID_SEED ?= 1

CHART := charts/reprise
VERSION ?= $(shell sed -n 's/^appVersion: //p' $(CHART)/Chart.yaml)
IMAGE ?= reprise
ARCH ?= $(shell go env GOARCH)
# The first is the entrypoint.
IN_IMAGE := manager manager-buckets reprise reprise-entrypoint reprise-listener reprise-ui
DIST ?= dist
ARCHIVE = $(DIST)/reprise-$(VERSION)-$(if $(word 2,$(ARCH)),multiarch,$(ARCH)).tar
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
RELEASE_URL ?= https://github.com/reprise-dev/reprise/releases/download/v$(VERSION)
E2E_PROCS ?= 3
FUZZ ?= .
FUZZTIME ?= 30s
FUZZPROCS ?= 1
NAMESPACE := reprise-system
LDFLAGS := -s -w -X main.version=$(VERSION)
# gRPC's trace pages use templates, which keep the linker from dropping unused methods. Without them the manager is a fifth smaller.
BUILD_FLAGS := -tags grpcnotrace -ldflags '$(LDFLAGS)'

# The linter has a module graph of its own: its authors support no other.
LINTER_VERSION := v2.15.0
LINTER := bin/tools/golangci-lint-$(LINTER_VERSION)/golangci-lint

MARKED := $(wildcard api controllers internal/manager)
GENERATED := config/schema.json docs/reference/api.md api/v1alpha1/zz_generated.deepcopy.go config/crd/bases config/rbac/role.yaml config/default/manager.yaml $(CHART)/generated
# These are written by hand, but for the passages that come from the table of reasons.
PARTLY_GENERATED = $(shell go run ./hack/reasons -list)

# Prefixes for commands that need the embedded control plane's programs, or the local cluster.
WITH_ASSETS := KUBEBUILDER_ASSETS=$$(hack/assets); export KUBEBUILDER_ASSETS;
WITH_S3 := WEED=$$(hack/seaweed); export WEED;
WITH_CLUSTER := eval "$$(hack/cluster env)"; PATH=$$PWD/bin:$$PATH;

.PHONY: help
help: ## List the targets.
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / {printf "  %-14s%s\n", $$1, $$2}' $(MAKEFILE_LIST)

.PHONY: demo
demo: build ## Watch a run pause and resume. Needs no root, Docker or cluster.
	@$(WITH_ASSETS) go run ./hack/dev hack/demo

.PHONY: dev
dev: build ## Run the embedded control plane and the manager until Ctrl-C.
	@$(WITH_ASSETS) go run ./hack/dev

# No cached results: Go cannot see that a suite depends on the runner, which the suite builds itself.
# The longest suites mostly wait, so they start first, and beside the others.
.PHONY: test
test: ## Run the tests that need no cluster.
	$(WITH_ASSETS) $(WITH_S3) go test -count=1 -timeout 25m -p $$(($$(getconf _NPROCESSORS_ONLN) + 1)) ./test/integration ./test/ui ./...
	go -C hack/tools test ./...

HISTORIES ?= 100000
SEED ?= 1

# Some of each history's memory is never freed, so each process plays at most 10,000.
.PHONY: simulate
simulate: ## Play HISTORIES simulated histories with faults, from SEED on.
	for ((first = $(SEED), left = $(HISTORIES); left > 0; first += 10000, left -= 10000)); do \
		go test -count=1 -timeout 0 -v ./test/simulation -run TestHistories -seed $$first -histories $$((left < 10000 ? left : 10000)); done

.PHONY: e2e
e2e: cluster build ## Run the end-to-end tests on the local cluster.
	$(WITH_CLUSTER) $(WITH_S3) go tool ginkgo --procs $(E2E_PROCS) --timeout 25m --tags e2e --label-filter '!addons' ./test/e2e

# Only our own packages guide the search. go test -fuzz would compile all of Kubernetes a second time.
.PHONY: fuzz
fuzz: ## Run each fuzz target that matches FUZZ for FUZZTIME.
	@grep -rHoE --include '*_test.go' '^func Fuzz\w+' internal | grep -E '$(FUZZ)' | while IFS=': ' read -r file _ target; do \
		echo "$$target"; go test -c -gcflags "$$(go list -m)/...=-d=libfuzzer" -o bin/fuzz/test "./$${file%/*}"; \
		(cd "$${file%/*}"; $(CURDIR)/bin/fuzz/test -test.run '^$$' -test.fuzz "^$$target$$" -test.fuzzcachedir $(CURDIR)/bin/fuzz/corpus \
			-test.fuzztime $(FUZZTIME) -test.fuzzminimizetime 1s -test.parallel $(FUZZPROCS)); done

.PHONY: bench
bench: cluster ## Time runs, files and the plugin against baselines on the local cluster.
	$(WITH_CLUSTER) $(WITH_S3) go test -timeout 1h -tags e2e -run '^$$' -bench . -skip Heavy -benchtime 3x ./test/bench

.PHONY: bench-heavy
bench-heavy: cluster ## Time the largest workspaces, fleets and pages. Needs 40 GB of disk.
	$(WITH_ASSETS) $(WITH_CLUSTER) $(WITH_S3) go test -timeout 2h -tags e2e -run '^$$' -bench Heavy -benchtime 1x ./test/bench
	$(WITH_ASSETS) go test -count=1 ./test/ui -v -ginkgo.v -ginkgo.label-filter scale

# A cluster of its own, which is left running after a failure, for a look at what happened.
.PHONY: chaos
chaos: export CLUSTER_DIR = /var/tmp/cluster-chaos
chaos: export CLUSTER_PORT = 16543
chaos: export CLUSTER_NODES = 3
chaos: export CLUSTER_VOLUMES_SIZE = 512m
chaos: export CLUSTER_RESTART_DELAY = 1s
chaos: ## Inject FAULTS (300) real faults, drawn from SEED (1), into runs on a new local cluster of three nodes.
	hack/cluster down
	$(MAKE) --no-print-directory cluster
	$(WITH_CLUSTER) go test -count=1 -timeout 0 -tags e2e ./test/chaos -v -faults $(or $(FAULTS),300) -seed $(or $(SEED),1)
	hack/cluster down

# A cluster of its own, as for chaos.
.PHONY: nodes
nodes: export CLUSTER_DIR = /var/tmp/cluster-nodes
nodes: export CLUSTER_PORT = 16643
nodes: export CLUSTER_NODES = 3
nodes: ## Drain, cut off and lose nodes under runs, on a new local cluster of three.
	hack/cluster down
	$(MAKE) --no-print-directory cluster
	$(WITH_CLUSTER) $(WITH_S3) go test -count=1 -timeout 20m -tags e2e ./test/nodes -v -ginkgo.v
	hack/cluster down

# A cluster of its own, since Kueue's webhook sees every pod.
.PHONY: addons
addons: export CLUSTER_DIR = /var/tmp/cluster-addons
addons: export CLUSTER_PORT = 16843
addons: ## Test runs under the real Kueue and Flux, on a new local cluster.
	hack/cluster down
	$(MAKE) --no-print-directory cluster
	$(WITH_CLUSTER) hack/addons install
	$(WITH_CLUSTER) go tool ginkgo --procs $(E2E_PROCS) --timeout 15m --tags e2e --label-filter addons ./test/e2e
	hack/cluster down

RELEASED ?= 74f6a1c

# A cluster of its own, as for chaos.
.PHONY: upgrade
upgrade: export CLUSTER_DIR = /var/tmp/cluster-upgrade
upgrade: export CLUSTER_PORT = 16743
upgrade: ## Install the commit RELEASED on a new local cluster, leave runs in each state, and upgrade.
	hack/cluster down
	hack/cluster up
	rm -rf $(DIST)/released; mkdir -p $(DIST)/released; git archive $(RELEASED) | tar -C $(DIST)/released -xf -
	$(MAKE) --no-print-directory -C $(DIST)/released cluster VERSION=released
	$(WITH_CLUSTER) go test -count=1 -timeout 20m -tags e2e ./test/upgrade -ginkgo.v -release $(abspath $(DIST))/released
	hack/cluster down

.PHONY: vet
vet: ## Run go vet.
	go vet -tags e2e ./...
	go -C hack/tools vet ./...

.PHONY: lint
lint: $(LINTER) ## Run golangci-lint.
	$(LINTER) run ./...
	cd hack/tools && ../../$(LINTER) run ./...

.PHONY: generate
generate: ## Generate deep copies, CRDs, the API reference, the schema for editors, the lists of reasons and RBAC rules, the chart's copies of them, and the kustomization.
	go -C hack/tools build -o ../../bin/tools/ sigs.k8s.io/controller-tools/cmd/controller-gen ./patchcrd
	bin/tools/controller-gen object crd paths=./api/... output:crd:dir=config/crd/bases
	go run ./hack/reasons
	bin/tools/patchcrd api/v1alpha1 config/crd/bases/*.yaml
	go -C hack/tools run ./apidoc ../../config/crd/bases/reprise.dev_{workflowruns,runtemplates,runtriggers,runnerpools,runcheckpoints,runlocktables}.yaml > docs/reference/api.md
	go -C hack/tools run ./jsonschema ../../config/crd/bases/reprise.dev_{workflowruns,runtemplates,clusterruntemplates,runtriggers,runnerpools}.yaml > config/schema.json
	bin/tools/controller-gen rbac:roleName=reprise-manager $(MARKED:%=paths=./%/...)
	cp config/crd/bases/*.yaml config/rbac/{role,user_roles}.yaml $(CHART)/generated/
	hack/manifest $(CHART) --set crds.enabled=false >config/default/manager.yaml

.PHONY: verify
verify: ## Fail if a generated file or a go.mod is out of date.
	@before=$$(mktemp -d); trap 'rm -r "$$before"' EXIT; \
	paths="$(GENERATED) $(PARTLY_GENERATED)"; tar -cf - $$paths | tar -xf - -C "$$before"; \
	$(MAKE) --no-print-directory generate; \
	for path in $$paths; do diff -ru "$$before/$$path" "$$path"; done
	go -C hack/tools mod tidy -diff
	go mod tidy -diff

.PHONY: build
build: ## Build the programs into bin/.
	go build $(BUILD_FLAGS) -o bin/ ./cmd/...
	ln -sf kubectl-reprise bin/kubectl_complete-reprise

.PHONY: image
image: ## Build the image archive into dist/ for each ARCH, and with PUSH=1 push it as IMAGE. Needs no Docker.
	for arch in $(ARCH); do GOOS=linux GOARCH=$$arch go build $(BUILD_FLAGS) -o $(DIST)/linux-$$arch/ $(IN_IMAGE:%=./cmd/%); done
	go -C hack/tools build -o ../../bin/tools/ ./image
	bin/tools/image -name $(IMAGE):$(VERSION) -output $(ARCHIVE) $(if $(filter 1,$(PUSH)),-push) -runner reprise \
		$(foreach arch,$(ARCH),-folder $(arch)=$(DIST)/linux-$(arch)) $(IN_IMAGE)

.PHONY: dist
dist: dist-chart dist-plugin ## Build a release into dist/: the two below, and the image for amd64 and arm64.
	$(MAKE) --no-print-directory image ARCH='amd64 arm64'

.PHONY: dist-chart
dist-chart: ## Package the chart, and render the single install manifest from it.
	DIST=$(DIST) VERSION=$(VERSION) IMAGE=$(IMAGE) hack/dist chart

.PHONY: dist-plugin
dist-plugin: ## Pack the plugin for each of PLATFORMS, with a krew manifest.
	DIST=$(DIST) VERSION=$(VERSION) RELEASE_URL=$(RELEASE_URL) LDFLAGS='$(LDFLAGS)' hack/dist plugin $(PLATFORMS)

# The tag stays the same when the code changes, so the archive's checksum restarts the manager.
.PHONY: cluster
cluster: image build ## Start the local cluster and install or upgrade Reprise on it. Needs Linux and root.
	hack/cluster up
	hack/cluster load $(ARCHIVE)
	$(WITH_CLUSTER) helm upgrade --install reprise $(CHART) --namespace $(NAMESPACE) --create-namespace \
		--set-string image.repository=$(IMAGE),image.tag=$(VERSION) \
		--set-string podAnnotations.checksum/image=$$(sha256sum $(ARCHIVE) | cut -d' ' -f1) \
		--take-ownership --force-conflicts --wait --timeout 3m

.PHONY: cluster-down
cluster-down: ## Stop and erase the local cluster.
	hack/cluster down

$(LINTER):
	GOBIN=$(abspath $(@D)) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINTER_VERSION)
