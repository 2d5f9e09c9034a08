version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - gocritic
    - gocyclo
    - misspell
    - nilerr
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    gocyclo:
      min-complexity: 25
    errcheck:
      exclude-functions:
        # Files that were only read have nothing to lose on Close.
        - (io.Closer).Close
        - (io.ReadCloser).Close
        - (*os.Root).Close
        # A bufio.Writer keeps its first error for Flush, which is checked.
        - (*bufio.Writer).Write
        - (*bufio.Writer).WriteString
        - (*bufio.Writer).WriteByte
issues:
  max-same-issues: 0
  max-issues-per-linter: 0
formatters:
  enable:
    - gofmt
