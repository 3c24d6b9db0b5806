version: "2"

linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - gocritic
    - intrange
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    misspell:
      locale: UK
      # Names that Go's library, gonum and OpenCL spell the American way.
      ignore-rules: [factorize, color, colors, gray, center, initialize, synchronize, normalize]
  exclusions:
    rules:
      # Closing an array, plan or input file on the way out has no error worth handling.
      - linters: [errcheck]
        source: 'defer .*\.Close\(\)'

formatters:
  enable:
    - gofmt
