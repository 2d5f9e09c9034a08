// Package templates embeds the built-in policy packs and the report templates.
package templates

import "embed"

// Files holds packs/NAME.toml and the templates beside this file.
//
//go:embed packs/*.toml *.tmpl *.css
var Files embed.FS
