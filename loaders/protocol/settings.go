package protocol

import (
	"cmp"
	"strings"
	"unicode"

	"codex-assay/loaders/trace"
)

// Choice is a setting that is written as a word, or as an object that names it.
type Choice string

// UnmarshalJSON takes the word, in kebab case whichever case was recorded.
func (c *Choice) UnmarshalJSON(value []byte) error {
	var text trace.Text
	if err := text.UnmarshalJSON(value); err != nil {
		return err
	}
	word := text.String()
	if text.Starts('{') {
		var object struct {
			Type string `json:"type"`
			Mode string `json:"mode"`
		}
		_ = text.Decode(&object) // an object of another shape is a custom policy
		word = cmp.Or(object.Type, object.Mode, "custom")
	}
	*c = Choice(kebab(word))
	return nil
}

func kebab(word string) string {
	if !strings.ContainsFunc(word, unicode.IsUpper) {
		return word
	}
	var out strings.Builder
	for i, r := range word {
		if unicode.IsUpper(r) && i > 0 {
			out.WriteByte('-')
		}
		out.WriteRune(unicode.ToLower(r))
	}
	return out.String()
}

// Config is the settings as rollouts and events spell them.
type Config struct {
	Model       string `json:"model"`
	Provider    string `json:"model_provider_id"`
	Tier        string `json:"service_tier"`
	Approval    Choice `json:"approval_policy"`
	Sandbox     Choice `json:"sandbox_policy"`
	Personality Choice `json:"personality"`
	Effort      Choice `json:"effort"`
	Directory   string `json:"cwd"`
}

// Settings converts them.
func (c *Config) Settings() trace.Settings {
	return trace.Settings{
		Model: c.Model, Provider: c.Provider, Tier: c.Tier, Approval: string(c.Approval), Sandbox: string(c.Sandbox),
		Personality: string(c.Personality), Effort: string(c.Effort), Directory: c.Directory,
	}
}

// CamelConfig is the settings as the app-server and study probes spell them.
type CamelConfig struct {
	Model           string `json:"model"`
	Provider        string `json:"provider"`
	ModelProvider   string `json:"modelProvider"`
	Tier            Choice `json:"serviceTier"`
	Approval        Choice `json:"approvalPolicy"`
	Sandbox         Choice `json:"sandbox"`
	SandboxPolicy   Choice `json:"sandboxPolicy"`
	Personality     Choice `json:"personality"`
	Effort          Choice `json:"effort"`
	ReasoningEffort Choice `json:"reasoningEffort"`
	Directory       string `json:"cwd"`
}

// Settings converts them.
func (c *CamelConfig) Settings() trace.Settings {
	return trace.Settings{
		Model: c.Model, Provider: cmp.Or(c.ModelProvider, c.Provider), Tier: string(c.Tier), Approval: string(c.Approval),
		Sandbox: string(cmp.Or(c.SandboxPolicy, c.Sandbox)), Personality: string(c.Personality),
		Effort: string(cmp.Or(c.Effort, c.ReasoningEffort)), Directory: c.Directory,
	}
}

type settingsApplied struct {
	Config Config `json:"thread_settings"`
}

func (e *settingsApplied) Apply(t *Thread, at trace.At) error {
	settings := e.Config.Settings()
	// The event holds all settings, so one without a tier has gone back to the default.
	settings.Tier, settings.Upcoming = cmp.Or(settings.Tier, "default"), t.Rollout
	t.Configure(at, settings)
	return nil
}

type sessionConfigured struct {
	Config
	Parent string `json:"forked_from_id"`
}

func (e *sessionConfigured) Apply(t *Thread, at trace.At) error {
	if e.Parent != "" {
		t.Identify(trace.Identity{Parent: e.Parent, Kind: trace.Fork})
	}
	t.Configure(at, e.Settings())
	return nil
}
