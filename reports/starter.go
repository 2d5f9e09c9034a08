package reports

import (
	"io"
	"path/filepath"
	"text/template"

	"codex-assay/analyze/policy"
	"codex-assay/analyze/starter"
	"codex-assay/analyze/summary"
	"codex-assay/reports/atomic"
	"codex-assay/reports/escape"
	"codex-assay/templates"
)

const baselineName = "codex-assay.baseline.json"

// StarterPaths returns where init puts the policy and the baseline.
func StarterPaths(folder string) (policyPath, baselinePath string) {
	return filepath.Join(folder, policy.FileName), filepath.Join(folder, baselineName)
}

// WriteStarter writes a policy and a baseline that fit the report's batch. It overwrites nothing.
func WriteStarter(folder string, r *summary.Report) error {
	const name = "starter.toml.tmpl"
	parsed, err := template.New(name).Funcs(template.FuncMap{
		"baseline": func() string { return baselineName },
		"quote":    escape.TOML,
	}).ParseFS(templates.Files, name)
	if err != nil {
		return err
	}
	policyPath, baselinePath := StarterPaths(folder)
	if err := atomic.Vacant(policyPath, baselinePath); err != nil {
		return err
	}
	return atomic.Write(
		atomic.File{Path: baselinePath, Write: func(w io.Writer) error { return ReportJSON(w, r) }},
		atomic.File{Path: policyPath, Write: func(w io.Writer) error { return parsed.Execute(w, starter.Fit(r)) }},
	)
}
