package appserver

import (
	"cmp"
	"strings"

	"codex-assay/loaders/protocol"
	"codex-assay/loaders/trace"
)

// notice is the decoded content of a frame.
type notice interface {
	apply(r *reader, at trace.At, f *frame) error
}

func newNotice(method string) notice {
	switch method {
	case "thread/start", "thread/resume", "thread/fork", "turn/start":
		return &request{}
	case "thread/started":
		return &threadReply{}
	case "thread/settings/updated":
		return &settingsUpdate{}
	case "turn/started", "turn/completed":
		return &turnNotice{}
	case "item/started", "item/completed":
		return &itemNotice{}
	case "thread/tokenUsage/updated":
		return newUsageNotice()
	case "account/rateLimits/updated":
		return &limitsNotice{}
	case "thread/compacted", "thread/reverted", "item/autoApprovalReview/completed":
		return &markNotice{}
	default:
		return nil
	}
}

// ofThread is the part of a notification that names its thread.
type ofThread struct {
	ThreadID string `json:"threadId"`
}

// speaker returns the thread, or nil if it is read from the other family.
func (n *ofThread) speaker(r *reader, at trace.At, startsTurn bool) *protocol.Thread {
	if t := r.thread(at, n.ThreadID); t.speaks(trace.AppServerStream, startsTurn) {
		return &t.Thread
	}
	return nil
}

// request is what a client sent. Only streams with both directions have it.
type request struct {
	ofThread
	protocol.CamelConfig
	// The model of a collaboration mode takes precedence over the request's own.
	Mode struct {
		Settings struct {
			Model string `json:"model"`
		} `json:"settings"`
	} `json:"collaborationMode"`
}

func (n *request) apply(r *reader, at trace.At, f *frame) error {
	settings := n.Settings()
	settings.Requested, settings.Directory = true, ""
	if f.Method == "turn/start" {
		// A turn's own settings are announced only by recent servers, so the request is all that says which model is billed.
		t := r.thread(at, n.ThreadID)
		t.Configure(at, trace.Settings{Model: cmp.Or(n.Mode.Settings.Model, settings.Model), Tier: settings.Tier})
		return nil
	}
	for _, field := range []*string{
		&settings.Model, &settings.Provider, &settings.Tier, &settings.Approval, &settings.Sandbox, &settings.Personality, &settings.Effort,
	} {
		*field = strings.Clone(*field)
	}
	r.requests[strings.Clone(f.ID.Source())] = settings
	return nil
}

// threadReply is the reply to a start, resume or fork, or the notification of one.
type threadReply struct {
	protocol.CamelConfig
	Thread struct {
		ID         string     `json:"id"`
		ForkedFrom string     `json:"forkedFromId"`
		Parent     string     `json:"parentThreadId"`
		Version    string     `json:"cliVersion"`
		Source     trace.Text `json:"source"`
	} `json:"thread"`
}

func (n *threadReply) apply(r *reader, at trace.At, f *frame) error {
	// A thread that a client only reads or lists comes without its settings, and did no work in this stream.
	if n.Thread.ID == "" || f.Method == "" && n.Model == "" {
		return nil
	}
	t := r.thread(at, n.Thread.ID)
	identity := trace.Identity{Version: n.Thread.Version}
	identity.Kind, identity.Parent, identity.Guardian = protocol.ReadSource(n.Thread.Source)
	identity.Parent = cmp.Or(identity.Parent, n.Thread.Parent, n.Thread.ForkedFrom)
	if identity.Kind == trace.Root && n.Thread.ForkedFrom != "" {
		identity.Kind = trace.Fork
	}
	t.Identify(identity)
	r.minor = max(r.minor, protocol.ParseMinor(n.Thread.Version))
	if requested, asked := r.requests[f.ID.Source()]; asked {
		delete(r.requests, f.ID.Source())
		t.Configure(at, requested)
	}
	t.Configure(at, n.Settings())
	return nil
}

type settingsUpdate struct {
	ofThread
	Config protocol.CamelConfig `json:"threadSettings"`
}

func (n *settingsUpdate) apply(r *reader, at trace.At, _ *frame) error {
	settings := n.Config.Settings()
	settings.Tier = cmp.Or(settings.Tier, "default")
	r.thread(at, n.ThreadID).Configure(at, settings)
	return nil
}

type turnNotice struct {
	ofThread
	Turn struct {
		ID       string          `json:"id"`
		Status   string          `json:"status"`
		Duration protocol.Millis `json:"durationMs"`
	} `json:"turn"`
}

func (n *turnNotice) apply(r *reader, at trace.At, f *frame) error {
	starts := f.Method == "turn/started"
	t := r.thread(at, n.ThreadID)
	started := t.unannounced
	switch t.unannounced = false; {
	case !t.speaks(trace.AppServerStream, starts) || starts && started:
	case starts:
		t.Begin(at, n.Turn.ID)
	default:
		end := trace.TurnEnd{Status: trace.Completed, Duration: protocol.Seconds(n.Turn.Duration)}
		switch n.Turn.Status {
		case "interrupted":
			end.Status = trace.Aborted
		case "failed":
			end.Status = trace.Failed
		}
		t.End(at, end)
	}
	return nil
}

type itemNotice struct {
	ofThread
	Item protocol.Item `json:"item"`
}

func (n *itemNotice) apply(r *reader, at trace.At, f *frame) error {
	switch t := n.speaker(r, at, false); {
	case t == nil:
	case f.Method == "item/started":
		n.Item.Start(t, at)
	default:
		n.Item.Complete(t, at)
	}
	return nil
}

type markNotice struct{ ofThread }

func (n *markNotice) apply(r *reader, at trace.At, f *frame) error {
	switch t := n.speaker(r, at, false); {
	case t == nil:
	case f.Method == "thread/compacted":
		t.Compact(at)
	case f.Method == "thread/reverted":
		t.Note(at, trace.RolledBack)
	default:
		t.Note(at, trace.Guarded)
	}
	return nil
}
