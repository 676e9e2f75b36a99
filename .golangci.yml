version: "2"
run:
  tests: true
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, gocritic, intrange, misspell, nilerr, revive, unconvert, unparam, usestdlibvars]
  settings:
    misspell:
      # Tests and word lists hold misspellings on purpose.
      mode: restricted
    depguard:
      # A package imports only from the layers after its own:
      # cli, serve, wary, (store report corpus), (counter intel), detect, (read text ontology), (ml message)
      rules:
        base:
          files: ["**/internal/ml/**", "**/internal/message/**"]
          deny:
            - pkg: github.com/wary/wary/internal/read
            - pkg: github.com/wary/wary/internal/text
            - pkg: github.com/wary/wary/internal/ontology
            - pkg: github.com/wary/wary/internal/message
        below-detect:
          files: ["**/internal/{ml,message,read,text,ontology}/**"]
          deny:
            - pkg: github.com/wary/wary/internal/detect
        below-counter:
          files: ["**/internal/{ml,message,read,text,ontology,detect}/**"]
          deny:
            - pkg: github.com/wary/wary/internal/counter
            - pkg: github.com/wary/wary/internal/intel
        below-report:
          files: ["**/internal/{ml,message,read,text,ontology,detect,counter,intel}/**"]
          deny:
            - pkg: github.com/wary/wary/internal/store
            - pkg: github.com/wary/wary/internal/report
            - pkg: github.com/wary/wary/internal/corpus
        below-public:
          files: ["**/internal/{ml,message,read,text,ontology,detect,counter,intel,store,report,corpus}/**"]
          deny:
            - pkg: github.com/wary/wary$
            - pkg: github.com/wary/wary/internal/serve
        below-cli:
          files: ["!**/internal/cli/**", "!**/cmd/**"]
          deny:
            - pkg: github.com/wary/wary/internal/cli
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
