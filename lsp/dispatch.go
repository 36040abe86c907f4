package lsp

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.uber.org/zap"
)

// A method decodes a message's parameters in wire order and returns the work that answers it.
type method struct {
	prepare func(s *server, params []byte) (answer, error)
	// concurrent lets later messages be read while the answer is worked out.
	concurrent bool
}

type answer func(ctx context.Context) (any, error)

// inOrder declares a request that is answered before the next message is read.
// Its handler must not wait for the client, whose reply could not be read.
func inOrder[P, R any](handle func(*server, context.Context, *P) (R, error)) method {
	return method{prepare: func(s *server, raw []byte) (answer, error) {
		params, err := decode[P](raw)
		return func(ctx context.Context) (any, error) { return handle(s, ctx, params) }, err
	}}
}

// request declares a request that is answered while later messages are read.
func request[P, R any](handle func(*server, context.Context, *P) (R, error)) method {
	declared := inOrder(handle)
	declared.concurrent = true
	return declared
}

// notification declares a notification. They are handled in wire order, so edits are never reordered.
func notification[P any](handle func(*server, *P)) method {
	return inOrder(func(s *server, _ context.Context, params *P) (any, error) {
		handle(s, params)
		return nil, nil
	})
}

func decode[P any](raw []byte) (*P, error) {
	params := new(P)
	if len(raw) == 0 {
		return params, nil
	}
	if err := protocol.Unmarshal(raw, params); err != nil {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "invalid parameters: %v", err)
	}
	return params, nil
}

// handle answers one message. jsonrpc2 ends the connection when a notification
// fails, so that failure is only logged. Its context is pooled and serves for Async alone.
func (s *server) handle(pooled context.Context, message *jsonrpc2.Request) (any, error) {
	name := strings.Clone(message.Method())
	var result any
	err := s.contain(name, func() (err error) {
		result, err = s.dispatch(pooled, message)
		return err
	})
	switch _, coded := errors.AsType[*jsonrpc2.Error](err); {
	case err == nil:
		return result, nil
	case !message.IsCall():
		s.logToClient(protocol.MessageTypeError, fmt.Sprintf("%s was ignored: %v", name, err))
		return nil, nil
	case errors.Is(err, context.Canceled):
		return nil, protocol.ErrRequestCancelled
	case coded:
		return nil, err
	}
	return nil, jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), err.Error())
}

func (s *server) dispatch(pooled context.Context, message *jsonrpc2.Request) (any, error) {
	declared, known := s.methods[message.Method()]
	refusal := s.refuseOutOfTurn(message.Method())
	if refusal == nil && !known {
		refusal = jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "geo-lsp does not answer %s", message.Method())
	}
	if refusal != nil {
		if !message.IsCall() {
			return nil, nil
		}
		return nil, refusal
	}
	work, err := declared.prepare(s, message.Params())
	if err != nil {
		return nil, err
	}
	if !declared.concurrent {
		return work(s.ctx)
	}
	ctx, done := s.cancels.track(s.ctx, message.ID())
	defer done()
	jsonrpc2.Async(pooled)
	return work(ctx)
}

// contain turns a panic into an error, so that it costs only the work at hand.
func (s *server) contain(what string, work func() error) (err error) {
	defer func() {
		if panicked := recover(); panicked != nil {
			s.Log.Error("panic", zap.String("in", what), zap.Any("value", panicked), zap.Stack("stack"))
			err = jsonrpc2.Errorf(jsonrpc2.InternalError, "geo-lsp failed in %s: %v", what, panicked)
		}
	}()
	return work()
}

func (s *server) cancelRequest(params *protocol.CancelParams) {
	switch id := params.ID.(type) {
	case protocol.Integer:
		s.cancels.cancel(jsonrpc2.NewNumberID(int64(id)))
	case protocol.String:
		s.cancels.cancel(jsonrpc2.NewStringID(string(id)))
	}
}
