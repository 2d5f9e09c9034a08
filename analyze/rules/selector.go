package rules

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/tidwall/gjson"

	"codex-assay/analyze/shell"
)

// answer is ordered so that min is "and" and max is "or".
type answer uint8

const (
	no answer = iota
	unknown
	yes
)

func (a answer) not() answer { return yes - a }

func answerOf(holds bool) answer {
	if holds {
		return yes
	}
	return no
}

// usage says which parts of a call a selector looks at.
type usage uint8

const (
	usesLine usage = 1 << iota
	usesCommands
	usesArguments
	usesResult
)

// A test looks at one subject, so that all keys of a selector speak of the same command and file.
type test func(*call, *subject) answer

type selector struct {
	tests []test
	usage usage
}

func (s *selector) uses() usage {
	if s == nil {
		return 0
	}
	return s.usage
}

// picks says whether any subject of the call passes every test.
func (s *selector) picks(c *call) answer {
	if s == nil {
		return no
	}
	if s.usage&usesCommands == 0 {
		return s.holds(c, nil)
	}
	best, subjects := no, c.subjects()
	for i := 0; i < len(subjects) && best != yes; i++ {
		best = max(best, s.holds(c, &subjects[i]))
	}
	return best
}

func (s *selector) holds(c *call, about *subject) answer {
	all := yes
	for i := 0; i < len(s.tests) && all != no; i++ {
		all = min(all, s.tests[i](c, about))
	}
	return all
}

func (s *selector) add(uses usage, t test) { s.tests, s.usage = append(s.tests, t), s.usage|uses }

// compiler turns selectors into tests, and keeps the first mistake.
type compiler struct {
	key string
	// excusing is set inside "unless".
	excusing bool
	err      *Error
}

func (c *compiler) fail(message string) {
	if c.err == nil {
		c.err = &Error{c.key, message}
	}
}

func (c *compiler) selector(spec *Selector) *selector {
	if spec == nil {
		return nil
	}
	s := new(selector)
	if spec.Tool != nil {
		tools := c.globs("tool", spec.Tool)
		s.add(0, func(call *call, _ *subject) answer { return call.isTool(tools) })
	}
	c.commandTests(s, spec)
	c.fileTest(s, "path", spec.Path, func(shell.File) bool { return true })
	c.fileTest(s, "reads", spec.Reads, func(f shell.File) bool { return !f.Written })
	c.fileTest(s, "writes", spec.Writes, func(f shell.File) bool { return f.Written })
	c.fileTest(s, "removes", spec.Removes, func(f shell.File) bool { return f.Removed })
	c.jsonTests(s, usesArguments, "arguments", spec.Arguments, (*call).argumentsJSON)
	c.jsonTests(s, usesResult, "result", spec.Result, (*call).resultJSON)
	if spec.Failed != nil {
		s.add(usesResult, expect(*spec.Failed, (*call).failed))
	}
	if spec.Any != nil {
		s.add(c.anyOf(spec.Any))
	}
	if len(spec.Unless) > 0 {
		c.excusing = !c.excusing
		uses, excused := c.anyOf(spec.Unless)
		c.excusing = !c.excusing
		s.add(uses, func(call *call, about *subject) answer { return excused(call, about).not() })
	}
	if len(s.tests) == 0 {
		c.fail(`a selector needs at least one key; tool = "*" picks every call`)
	}
	return s
}

func (c *compiler) anyOf(specs []Selector) (uses usage, t test) {
	if len(specs) == 0 {
		c.fail("any needs at least one selector")
	}
	options := make([]*selector, len(specs))
	for i := range specs {
		options[i] = c.selector(&specs[i])
		uses |= options[i].usage
	}
	return uses, func(call *call, about *subject) answer {
		best := no
		for i := 0; i < len(options) && best != yes; i++ {
			best = max(best, options[i].holds(call, about))
		}
		return best
	}
}

func (c *compiler) commandTests(s *selector, spec *Selector) {
	if spec.Program != nil {
		programs := c.globs("program", spec.Program)
		s.add(usesCommands, ofCommand(func(about *subject) answer { return answerOf(matchesAny(programs, about.command.Program)) }))
	}
	if spec.Command != "" {
		pattern, named := c.regexp("command", spec.Command), spec.Program != nil
		s.add(usesCommands, ofCommand(func(about *subject) answer {
			if pattern.MatchString(about.words) {
				return yes
			}
			// Computed words of just any program would leave nearly every run undecided.
			return min(unknown, answerOf(named && strings.Contains(about.words, "$")))
		}))
	}
	if spec.Line != "" {
		pattern := c.regexp("line", spec.Line)
		s.add(usesLine, func(call *call, _ *subject) answer {
			return max(answerOf(call.text() != "" && pattern.MatchString(call.text())), min(unknown, answerOf(call.line.Opaque)))
		})
	}
	if spec.Reading != nil {
		s.add(usesLine, expect(*spec.Reading, (*call).reading))
	}
}

func (c *compiler) programsOutside(allowed []string) *selector {
	if len(allowed) > 0 {
		c.globs("allow", allowed)
	}
	s := new(selector)
	s.add(usesCommands, ofCommand(func(about *subject) answer {
		return answerOf(!about.command.Incidental() && !matchesAny(allowed, about.command.Program))
	}))
	return s
}

func ofCommand(t func(*subject) answer) test {
	return func(_ *call, about *subject) answer {
		switch {
		case about.anyCommand:
			return unknown
		case about.command == nil || about.command.Program == "":
			return no
		}
		return t(about)
	}
}

func expect(want bool, property func(*call) answer) test {
	return func(call *call, _ *subject) answer {
		if want {
			return property(call)
		}
		return property(call).not()
	}
}

func (c *compiler) fileTest(s *selector, key string, globs Globs, applies func(shell.File) bool) {
	if globs == nil {
		return
	}
	patterns, excusing := slices.Clone(c.globs(key, globs)), c.excusing
	for i, pattern := range patterns {
		if strings.HasSuffix(pattern, "/") {
			pattern += "**"
		}
		// Recorded paths start from many directories, so a relative pattern fits at any depth.
		if patterns[i] = pattern; !strings.HasPrefix(pattern, "/") {
			patterns[i] = "**/" + strings.TrimPrefix(pattern, "./")
		}
	}
	s.add(usesCommands, func(_ *call, about *subject) answer {
		file := about.file
		switch {
		case about.anyFile:
			return unknown
		case file.Path == "" || !applies(file):
			return no
		case matchesAny(patterns, file.Path) || strings.HasSuffix(file.Path, "*") && matchesAny(patterns, strings.TrimRight(file.Path, "*")):
			return yes
		}
		// A computed folder may be the excused one. A computed name may be any, unless its extension rules that out.
		extension := path.Ext(file.Path)
		anyName := file.Computed() && !file.Guessed && (extension == "" || strings.Contains(extension, "$"))
		anyFolder := excusing && strings.Contains(path.Dir(file.Path), "$") && !strings.HasPrefix(file.Path, "$HOME/") &&
			slices.ContainsFunc(patterns, func(pattern string) bool { return strings.HasSuffix(pattern, "/**") })
		return min(unknown, answerOf(anyName || anyFolder))
	})
}

// jsonTests takes a field that is absent for an empty one, and a document that is absent for an unknown one.
func (c *compiler) jsonTests(s *selector, uses usage, key string, fields map[string]string, document func(*call) string) {
	for _, field := range slices.Sorted(maps.Keys(fields)) {
		pattern := c.regexp(key+"."+field, fields[field])
		s.add(uses, func(call *call, _ *subject) answer {
			source := document(call)
			if source == "" {
				return unknown
			}
			value := gjson.Get(source, field).String()
			if value == redacted {
				return unknown
			}
			return answerOf(pattern.MatchString(value))
		})
	}
}

func (c *compiler) regexp(key, source string) *regexp.Regexp {
	pattern, err := regexp.Compile(source)
	if err != nil {
		c.fail(key + ": " + err.Error())
	}
	return pattern
}

func (c *compiler) globs(key string, patterns []string) []string {
	if len(patterns) == 0 {
		c.fail(key + " needs at least one pattern")
	}
	for _, pattern := range patterns {
		if pattern == "" || !doublestar.ValidatePattern(pattern) {
			c.fail(key + ": " + strconv.Quote(pattern) + " is not a valid glob")
		}
	}
	return patterns
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, name) })
}
