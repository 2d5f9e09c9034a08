package shell

import (
	"errors"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	maxFrames    = 4000
	maxNodes     = 20_000
	maxVariables = 64
	maxLoopItems = 16
)

// shallowReader stops the recursive parser that reads from it once the stack is deep.
// Counting brackets beforehand would mistake the text of a long here-document for nesting.
type shallowReader struct{ strings.Reader }

var errTooDeep = errors.New("the command nests too deeply")

func (r *shallowReader) Read(into []byte) (int, error) {
	var frame [1]uintptr
	if int64(r.Len()) < r.Size() && r.Len() > 0 && runtime.Callers(maxFrames, frame[:]) > 0 {
		return 0, errTooDeep
	}
	return r.Reader.Read(into)
}

// variable is a shell variable that the line itself has set.
type variable struct{ name, value string }

func (p *Parser) parseFully(text string) {
	if p.grammar == nil {
		p.grammar = syntax.NewParser()
	}
	p.source.Reset(text)
	file, err := p.grammar.Parse(&p.source, "")
	if err != nil {
		p.line.Opaque = true
		return
	}
	syntax.Walk(file, p.visit)
}

func (p *Parser) visit(node syntax.Node) bool {
	if p.nodesRead++; p.nodesRead > maxNodes {
		p.line.Opaque = true
		return false
	}
	switch node := node.(type) {
	case *syntax.Stmt:
		p.statement(node)
	case *syntax.Subshell:
		p.subshell(node.Stmts)
	case *syntax.CmdSubst:
		p.subshell(node.Stmts)
	case *syntax.ForClause:
		p.loop(node)
	case *syntax.Assign:
		if node.Name != nil && !node.Naked {
			p.assign(node.Name.Value, p.word(node.Value))
		}
		return true
	default:
		return true
	}
	return false
}

func (p *Parser) walk(statements []*syntax.Stmt) {
	for _, statement := range statements {
		syntax.Walk(statement, p.visit)
	}
}

func (p *Parser) subshell(statements []*syntax.Stmt) {
	dir := p.dir
	p.walk(statements)
	p.dir = dir
}

// loop unrolls a short list, so that the body's operands are known.
func (p *Parser) loop(clause *syntax.ForClause) {
	syntax.Walk(clause.Loop, p.visit)
	list, ok := clause.Loop.(*syntax.WordIter)
	if !ok || len(list.Items) == 0 || len(list.Items) > maxLoopItems {
		p.walk(clause.Do)
		return
	}
	for _, item := range list.Items {
		if !p.affords(int(clause.End().Offset() - clause.Pos().Offset())) {
			return
		}
		p.assign(list.Name.Value, p.word(item))
		p.walk(clause.Do)
	}
}

func (p *Parser) assign(name, value string) {
	p.note(value)
	p.variables = slices.DeleteFunc(p.variables, func(v variable) bool { return v.name == name })
	// A value with spaces may be split into several words.
	if value != "" && len(value) < maxPath && len(p.variables) < maxVariables && !strings.ContainsAny(value, " \t\n") {
		p.variables = append(p.variables, variable{name, value})
	}
}

// statement records a command before those of its substitutions, so that the outer one is the main program.
func (p *Parser) statement(statement *syntax.Stmt) {
	var command simple
	firstWord, firstRedirect := len(p.words), len(p.redirects)
	if call, ok := statement.Cmd.(*syntax.CallExpr); ok {
		for _, arg := range call.Args {
			p.words = append(p.words, p.word(arg))
		}
	}
	for _, r := range statement.Redirs {
		switch r.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			command.input = p.document(r)
		case syntax.WordHdoc:
			command.input = p.word(r.Word)
		case syntax.DplIn, syntax.DplOut:
		default:
			p.redirect(Redirect{Path: p.word(r.Word), Written: r.Op != syntax.RdrIn, Stderr: r.N != nil && r.N.Value == "2"})
		}
	}
	if command.input != "" {
		p.note(command.input)
	}
	command.words, command.redirects = since(p.words, firstWord), since(p.redirects, firstRedirect)
	p.run(command)
	if statement.Cmd != nil {
		syntax.Walk(statement.Cmd, p.visit)
	}
	for _, r := range statement.Redirs {
		syntax.Walk(r, p.visit)
	}
}

func (p *Parser) document(r *syntax.Redirect) string {
	if r.Hdoc == nil {
		return ""
	}
	if r.Word.Lit() == "" { // a quoted delimiter turns expansion off
		return r.Hdoc.Lit()
	}
	return p.join(r.Hdoc.Parts, true)
}

func (p *Parser) word(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	return p.join(word.Parts, false)
}

func (p *Parser) join(parts []syntax.WordPart, quoted bool) string {
	if len(parts) == 1 {
		return p.part(parts[0], quoted)
	}
	var text strings.Builder
	for _, part := range parts {
		text.WriteString(p.part(part, quoted))
	}
	return text.String()
}

func (p *Parser) part(part syntax.WordPart, quoted bool) string {
	switch part := part.(type) {
	case *syntax.Lit:
		return unescape(part.Value, quoted)
	case *syntax.SglQuoted:
		if part.Dollar {
			return unquote(part.Value)
		}
		return part.Value
	case *syntax.DblQuoted:
		return p.join(part.Parts, true)
	case *syntax.ProcSubst:
		return "/dev/fd/63"
	case *syntax.ParamExp:
		if part.Param == nil || part.Length || part.Excl || part.Exp != nil || part.Repl != nil || part.Slice != nil || part.Index != nil {
			break
		}
		for _, v := range p.variables {
			if v.name == part.Param.Value && p.affords(len(v.value)) {
				return v.value
			}
		}
		return "$" + part.Param.Value
	}
	return "$_"
}

// unescape removes the backslashes that a shell would, but keeps those of a bare Windows path.
func unescape(text string, quoted bool) string {
	if strings.IndexByte(text, '\\') < 0 || !quoted && (strings.HasPrefix(text[1:], `:\`) || strings.HasPrefix(text, `.\`)) {
		return text
	}
	out := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (!quoted || strings.IndexByte("$`\"\\", text[i+1]) >= 0) {
			i++
		}
		out = append(out, text[i])
	}
	return string(out)
}
