// Package assay embeds the observability map, which sits at the top of the repository for people to read.
package assay

import _ "embed"

// Map is the built-in observability map.
//
//go:embed observability-map.json
var Map []byte
