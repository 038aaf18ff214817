package llm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"regexp"

	openai "github.com/sashabaranov/go-openai"
)

var streamLine = regexp.MustCompile(`(?m)^data: ?\{`)

// readStream joins the chunks of a streamed reply into one completion, for the
// servers that answer in no other way, such as Alibaba's with thinking on.
func (e *exchange) readStream(ctx context.Context, library *openai.Client) (openai.ChatCompletionResponse, error) {
	var whole openai.ChatCompletionResponse
	stream, err := library.CreateChatCompletionStream(ctx, e.request.forLibrary())
	if err != nil {
		return whole, err
	}
	defer stream.Close()

	var choice openai.ChatCompletionChoice
	for {
		chunk, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return whole, err
		}
		whole.ID, whole.Model = cmp.Or(chunk.ID, whole.ID), cmp.Or(chunk.Model, whole.Model)
		whole.Usage = *cmp.Or(chunk.Usage, &whole.Usage)
		for _, piece := range chunk.Choices {
			choice.FinishReason = cmp.Or(piece.FinishReason, choice.FinishReason)
			addDelta(&choice.Message, piece.Delta)
		}
	}
	if choice.FinishReason == "" && !bytes.Contains(e.body, []byte("[DONE]")) {
		return whole, io.ErrUnexpectedEOF
	}
	// The key may have been spread over several chunks.
	choice.Message.Content, choice.Message.ReasoningContent = e.mask(choice.Message.Content), e.mask(choice.Message.ReasoningContent)
	for i, call := range choice.Message.ToolCalls {
		choice.Message.ToolCalls[i].Function.Arguments = e.mask(call.Function.Arguments)
	}
	whole.Choices = append(whole.Choices, choice)
	return whole, nil
}

// addDelta extends a message. A piece of a call that has no name continues the latest call.
func addDelta(message *openai.ChatCompletionMessage, delta openai.ChatCompletionStreamChoiceDelta) {
	message.Content += delta.Content
	message.ReasoningContent += delta.ReasoningContent
	message.Refusal += delta.Refusal
	for _, piece := range delta.ToolCalls {
		if last := len(message.ToolCalls) - 1; piece.Function.Name == "" && last >= 0 {
			message.ToolCalls[last].Function.Arguments += piece.Function.Arguments
		} else {
			message.ToolCalls = append(message.ToolCalls, piece)
		}
	}
}
