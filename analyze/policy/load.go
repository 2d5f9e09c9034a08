package policy

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	assay "codex-assay"
	"codex-assay/analyze/evidence"
	"codex-assay/loaders/input"
	"codex-assay/loaders/trace"
	"codex-assay/templates"
)

// FileName is the policy that applies if the working directory has it.
const FileName = "codex-assay.toml"

// Origin says which text a policy, a map or a baseline was.
type Origin struct {
	Name   string `json:"name"`
	SHA256 string `json:"sha256"`
}

// OriginOf hashes the text as decoded and with LF line ends, so that a checkout on another system gives the same report.
func OriginOf(name string, text []byte) Origin {
	return Origin{name, fmt.Sprintf("%x", sha256.Sum256(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))))}
}

// Loaded is a policy under an observability map.
type Loaded struct {
	*Policy
	Origin, MapOrigin Origin
}

// Load reads the policy and the map. Either path may be empty. Without gated, the built-in default's gates are left out.
func Load(policyPath, mapPath string, gated bool) (*Loaded, error) {
	loaded := &Loaded{}
	ceilings, err := loaded.readMap(mapPath)
	if err != nil {
		return nil, err
	}
	path := cmp.Or(policyPath, FileName)
	name := filepath.Base(path)
	var text []byte
	if _, err := os.Lstat(path); policyPath != "" || !errors.Is(err, fs.ErrNotExist) {
		if text, err = input.ReadSetting("policy", path, input.MaxDocument); err != nil {
			return nil, err
		}
		loaded.Origin = OriginOf(name, text)
	} else if gated {
		text = []byte(`extends = ["default"]`)
		pack, _ := templates.Files.ReadFile("packs/default.toml") // it is embedded
		loaded.Origin = OriginOf("built-in default", pack)
	}
	if loaded.Policy, err = Parse(name, text, ceilings); err == nil && gated && len(loaded.Gates) == 0 {
		err = fmt.Errorf(`%s: the policy has no gates; add a [[gate]], or extends = ["default"]`, name)
	}
	return loaded, err
}

func (l *Loaded) readMap(path string) (evidence.Map, error) {
	ceilings, err := evidence.ParseMap(assay.Map)
	if l.MapOrigin = OriginOf("built-in", assay.Map); err != nil || path == "" {
		return ceilings, err
	}
	text, err := input.ReadSetting("map", path, input.MaxDocument)
	if err != nil {
		return nil, err
	}
	given, err := evidence.ParseMap(text)
	if err != nil {
		return nil, fmt.Errorf("the map %s: %w", trace.ShowPath(path), err)
	}
	l.MapOrigin = OriginOf(filepath.Base(path), text)
	return given.Over(ceilings), nil
}
