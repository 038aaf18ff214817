package llm

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	openai "github.com/sashabaranov/go-openai"

	"github.com/brigata-di-cucina/cucina/internal/game/loose"
)

var (
	// nameBefore is a word that only a template's markup separates from the end.
	nameBefore = regexp.MustCompile(`(\w+)(?:[^\w.,;]|<[|｜][^>]*>|json|commentary|ARGS)*$`)
	// markedName finds the name in <tool_call>name, <function=name>, <invoke name="name"> or name(key=1).
	markedName = regexp.MustCompile(`(?:>\s*|name="|call:|function=)(\w+)|(\w+)\(\w+ ?=`)
	codeFence  = regexp.MustCompile("```(?:json)?")
)

// callsInText finds the calls that a model wrote into its answer, because it was
// asked to or because its server did not parse them. It returns the words before them.
func (q question) callsInText(text string, asked bool) (words string, calls []openai.ToolCall) {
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

// writtenCall is a call as chat templates have models write one.
type writtenCall struct {
	Name      string `json:"name" also:"tool,tool_name"`
	Arguments any    `json:"arguments" also:"parameters,args,input"`
}

// namedCalls reads one JSON object as calls of offered tools, whose name is in it or just before it.
func (q question) namedCalls(before string, data []byte) (calls []openai.ToolCall) {
	add := func(name string, arguments any) {
		if q.offers(name) {
			calls = append(calls, openai.ToolCall{Function: openai.FunctionCall{Name: name, Arguments: loose.Text(arguments)}})
		}
	}
	object, _ := loose.Parse(data) // it was just found to be JSON
	list, _ := loose.Field(object, "tool_calls", "tool_call", "function_call")
	for _, item := range append(loose.As[[]any](list), object) {
		if function, _ := loose.Field(item, "function"); !loose.Empty(function) {
			item = function
		}
		call := loose.As[writtenCall](item)
		add(call.Name, call.Arguments)
	}
	if fields, _ := object.(map[string]any); len(calls) == 0 && len(fields) == 1 {
		for name, arguments := range fields {
			add(name, arguments)
		}
	}
	if name := nameBefore.FindStringSubmatch(before); len(calls) == 0 && name != nil {
		add(name[1], object)
	}
	return calls
}

// hasUnreadCall reports whether text calls a tool in markup that callsInText cannot read.
func (q question) hasUnreadCall(text string) bool {
	return slices.ContainsFunc(markedName.FindAllStringSubmatch(text, -1), func(name []string) bool { return q.offers(cmp.Or(name[1:]...)) })
}

func (q question) offers(name string) bool {
	return slices.ContainsFunc(q.tools, func(tool Tool) bool { return tool.Name == toolName(name) })
}

// toolName drops the namespace and the channel marker that gpt-oss can leak into a name.
func toolName(written string) string {
	name, _, _ := strings.Cut(written, "<|")
	return strings.TrimPrefix(strings.TrimSpace(name), "functions.")
}
