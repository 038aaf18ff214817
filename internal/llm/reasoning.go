package llm

import (
	"encoding/json"
	"regexp"
	"strings"
)

// A model's reasoning reaches the answer when its server has no parser for it.
// Models mark it with one of a few words, in brackets of many kinds.
const (
	thoughtWord  = `(?:\w+:)?(?:think|thinking|thoughts?|reason|reasoning|reflection|analysis|scratchpad)`
	thoughtStart = `[<\[◁]\|?(?:begin_of_|start_)?` + thoughtWord + `\|?[>\]▷]|<\|channel\|?>(?:analysis|thought)|\x60{3}` + thoughtWord
	thoughtEnd   = `[<\[◁]\|?(?:/|end_of_|end_)` + thoughtWord + `\|?[>\]▷]|<channel\|>|\.\.\.done thinking\.|` +
		`<\|channel\|>final(?:[^{]*?<\|message\|>)?|assistantfinal|<\|end\|>\s*<\|start\|>assistant`
)

var (
	thoughtBlock = regexp.MustCompile(`(?is)\x60{3}` + thoughtWord + `.*?\x60{3}|(?:` + thoughtStart + `).*?(?:` + thoughtEnd + `)`)
	// A chat template may open the reasoning itself, so that only its end is seen.
	thoughtUnopened = regexp.MustCompile(`(?is)^.*(?:` + thoughtEnd + `)`)
	thoughtUnclosed = regexp.MustCompile(`(?is)(?:` + thoughtStart + `).*$`)
	answerMark      = regexp.MustCompile(`(?i)</?(?:answer|response|final)>|<\|(?:return|end|im_end|eot_id|\w+_of_solution|\w+_response)\|>`)
)

// splitReasoning separates what a model thought from what it answered.
func splitReasoning(content string) (thought, answer string) {
	if json.Valid([]byte(content)) { // any mark in it is only quoted
		return "", strings.TrimSpace(content)
	}
	for _, pattern := range []*regexp.Regexp{thoughtBlock, thoughtUnopened, thoughtUnclosed} {
		thought += strings.Join(pattern.FindAllString(content, -1), "")
		content = pattern.ReplaceAllString(content, "")
	}
	return strings.TrimSpace(thought), strings.TrimSpace(answerMark.ReplaceAllString(content, ""))
}
