package appserver

import (
	"strconv"
	"strings"

	"codex-assay/loaders/jsonl"
	"codex-assay/loaders/protocol"
	"codex-assay/loaders/trace"
)

// methodOf returns the method of a notification that starts as Codex writes it, and the rest of the line after it.
func methodOf(line string) (method, rest string, usual bool) {
	rest, usual = strings.CutPrefix(line, `{"method":"`)
	method, rest, _ = strings.Cut(rest, `"`)
	return method, rest, usual && !strings.Contains(method, `\`)
}

// skips reports whether a line that starts the usual way is of no use. Deltas are most of a stream.
func skips(line string, need trace.Need) bool {
	method, _, usual := methodOf(line)
	name, isEvent := strings.CutPrefix(method, eventPrefix)
	switch {
	case !usual:
		return false
	case isEvent:
		return protocol.EventType(name) == protocol.Ignored
	case method == "item/started":
		return need == trace.NeedUsage
	case method == "item/completed":
		return need == trace.NeedUsage && !protocol.ItemMatters(line)
	default:
		return strings.HasSuffix(method, "elta")
	}
}

// decodeUsual decodes such a notification in one pass, where decode needs one for each wrapper. It leaves any other line to that.
func (p *parsed) decodeUsual(line *jsonl.Line, need trace.Need) bool {
	method, rest, usual := methodOf(line.String())
	params, hasParams := strings.CutPrefix(rest, `,"params":`)
	if !usual || !hasParams || !strings.HasPrefix(params, "{") {
		return false
	}
	found := parsed{frame: frame{Method: method}, decoded: true}
	var content any = &struct{}{}
	var carrier *eventParams
	if name, isEvent := strings.CutPrefix(method, eventPrefix); isEvent {
		if !strings.Contains(params[:min(len(params), 160)], `"msg":{`) {
			return false
		}
		found.event = new(protocol.Expect(name, params, need))
		carrier = &eventParams{Message: found.event.Target()}
		content = carrier
	} else if found.notice = newNotice(method); found.notice != nil {
		content = found.notice
	}
	rest, decoded := line.DecodeQuickly(params, content)
	if stamp, timed := strings.CutPrefix(rest, `,"emittedAtMs":`); timed {
		var err error
		found.EmittedAt, err = strconv.ParseInt(stamp[:len(stamp)-1], 10, 64)
		rest, decoded = "}", err == nil
	}
	if !decoded || rest != "}" {
		return false
	}
	if *p = found; carrier != nil {
		p.thread = carrier.Thread
	}
	return true
}

type eventParams struct {
	Thread  string `json:"conversationId"`
	Message any    `json:"msg"`
}
