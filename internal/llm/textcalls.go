package llm

import (
	"regexp"
	"slices"
	"strings"

	openai "github.com/sashabaranov/go-openai"
)

var (
	// nameBefore is a word that only a template's markup separates from the end.
	nameBefore = regexp.MustCompile(`(\w+)(?:[^\w.,;]|<[|｜][^>]*>|json|commentary|ARGS)*$`)
	xmlCall    = regexp.MustCompile(`(?s)<function=(\w+)>\s*((?:<parameter=.*?)?)</function>`)
	xmlField   = regexp.MustCompile(`(?s)<parameter=(\w+)>\s*(.*?)\s*</parameter>`)
	codeFence  = regexp.MustCompile("```(?:json)?")
)

// callsInText finds the calls that a model wrote into its answer, because it was
// asked to or because its server did not parse them. It returns the words before them.
func (q question) callsInText(text string, asked bool) (words string, calls []openai.ToolCall) {
	text = xmlCall.ReplaceAllStringFunc(text, xmlAsJSON)
	found := findObjects(text)
	for _, span := range found {
		before := strings.ToValidUTF8(text[max(span.start-120, 0):span.start], "")
		named := q.namedCalls(before, span.object)
		if len(calls) == 0 && len(named) > 0 {
			words = strings.TrimSpace(text[:span.start])
		}
		calls = append(calls, named...)
	}
	if last := len(found) - 1; len(calls) == 0 && last >= 0 && len(q.tools) == 1 {
		// Arguments with no name count only where they cannot be a remark about a call.
		if arguments := string(found[last].object); asked || strings.TrimSpace(codeFence.ReplaceAllString(text, "")) == arguments {
			calls = []openai.ToolCall{{Function: openai.FunctionCall{Name: q.tools[0].Name, Arguments: arguments}}}
		}
	}
	if q.needsCall() && len(calls) > 1 {
		calls = calls[len(calls)-1:] // the earlier ones were drafts
	}
	return words, calls[:min(len(calls), maxCallsPerReply)]
}

// namedCalls reads one JSON object as calls of offered tools, whose name is in it or just before it.
func (q question) namedCalls(before string, data []byte) (calls []openai.ToolCall) {
	fields := objectOf(data)
	for _, call := range append(objectsOf([]byte(fields.text("tool_calls", "tool_call", "function_call"))), fields) {
		calls = append(calls, readCall(call))
	}
	for _, tool := range q.tools {
		if len(fields) == 1 && objectOf(fields[tool.Name]) != nil {
			calls = append(calls, openai.ToolCall{Function: openai.FunctionCall{Name: tool.Name, Arguments: fields.text(tool.Name)}})
		}
	}
	calls = slices.DeleteFunc(calls, func(call openai.ToolCall) bool { return !q.offers(call.Function.Name) })
	if name := nameBefore.FindStringSubmatch(before); len(calls) == 0 && name != nil && q.offers(name[1]) {
		calls = append(calls, openai.ToolCall{Function: openai.FunctionCall{Name: name[1], Arguments: string(data)}})
	}
	return calls
}

func (q question) offers(name string) bool {
	return slices.ContainsFunc(q.tools, func(tool Tool) bool { return tool.Name == toolName(name) })
}

// toolName drops the namespace and the channel marker that gpt-oss can leak into a name.
func toolName(written string) string {
	name, _, _ := strings.Cut(written, "<|")
	return strings.TrimPrefix(strings.TrimSpace(name), "functions.")
}

func xmlAsJSON(call string) string {
	parts, arguments := xmlCall.FindStringSubmatch(call), object{}
	for _, field := range xmlField.FindAllStringSubmatch(parts[2], -1) {
		arguments[field[1]] = encode(field[2]) // mend gives each its type
	}
	return string(encode(object{"name": encode(parts[1]), "arguments": encode(arguments)}))
}
