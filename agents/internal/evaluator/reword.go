package evaluator

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/brigata-di-cucina/cucina/internal/game"
	"github.com/brigata-di-cucina/cucina/internal/llm/grounding"
)

const maxParagraphBytes = 800

var (
	heading = regexp.MustCompile(`(?m)^##+[ \t]*(.*?)\s*$`)
	// inWords is a quantity that would slip past the comparison of figures.
	inWords = regexp.MustCompile(`(?i)%|[^\PN0-9]|` +
		`\b(?:zero|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|` +
		`(?:dozen|hundred|thousand|million)s?|half|twice|doubled?|tripled?)\b`)
	advice = regexp.MustCompile(`(?i)\b(?:should\w*|ought|must|could|would|might|recommend\w*|suggest\w*|advi[cs]\w*|consider\w*|` +
		`try|needs? to|better to|let'?s|next (?:turn|time|round)|in (?:the )?future|going forward|` +
		`raise|lower|increase|decrease|reduce|avoid|improve|focus|buy|sell|drop|` +
		`dovre\w+|consigl\w+|suggeri\w+)\b`)
)

// draft is the six sections' paragraphs, for a model to reword.
func draft(s game.Summary) string {
	var p page
	for i, paragraph := range prose(s) {
		p.block("## %s\n\n%s", sections[i].title, paragraph)
	}
	return strings.TrimSpace(p.String())
}

// withWording puts a model's version of the draft into the summary's Markdown. The
// text must have the six sections, each with the draft's figures in the draft's
// order, and give no advice.
func withWording(s game.Summary, text string) (game.Summary, error) {
	text = strings.TrimSuffix(strings.TrimSpace(text), "```")
	titles, bodies := heading.FindAllStringSubmatch(text, -1), heading.Split(text, -1)
	if len(titles) != len(sections) {
		return s, fmt.Errorf("it has %d sections, not %d", len(titles), len(sections))
	}
	bodies = bodies[1:] // what comes before the first heading is dropped
	for i, drafted := range prose(s) {
		if !strings.EqualFold(titles[i][1], sections[i].title) {
			return s, fmt.Errorf("section %d is not called %s", i+1, sections[i].title)
		}
		if err := checkParagraph(strings.TrimSpace(bodies[i]), drafted); err != nil {
			return s, fmt.Errorf("%s: %w", sections[i].title, err)
		}
	}
	s.Markdown, s.Source = render(s, bodies), game.FromModel
	return s, nil
}

func checkParagraph(worded, drafted string) error {
	if worded == "" || len(worded) > maxParagraphBytes {
		return fmt.Errorf("it has %d bytes, and must have 1 to %d", len(worded), maxParagraphBytes)
	}
	if got, want := grounding.Figures(worded), grounding.Figures(drafted); !slices.Equal(got, want) {
		return fmt.Errorf("its figures are %v, not %v", got, want)
	}
	if word := inWords.FindString(worded); word != "" {
		return fmt.Errorf("it adds to its figures (%q)", word)
	}
	if word := advice.FindString(worded); word != "" {
		return fmt.Errorf("it gives advice (%q)", word)
	}
	return nil
}
