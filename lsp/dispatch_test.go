package lsp

import (
	"context"
	"errors"
	"maps"
	"net"
	"testing"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.uber.org/zap"
)

// connectWith starts a server that has extra methods, and returns a client that hands its messages to receive.
func connectWith(t *testing.T, extra map[string]method, receive jsonrpc2.Handler) jsonrpc2.Conn {
	serverSide, clientSide := net.Pipe()
	s := newServer(Options{In: serverSide, Out: serverSide, Log: zap.NewNop()})
	maps.Copy(s.methods, extra)
	exited := make(chan int)
	go func() { exited <- s.serve(t.Context()) }()
	client := jsonrpc2.NewConn(jsonrpc2.NewStream(clientSide), jsonrpc2.WithCodec(codec{}))
	client.Go(t.Context(), receive)
	t.Cleanup(func() {
		<-exited
		client.Close()
	})
	return client
}

func initialize(t *testing.T, client jsonrpc2.Conn, root string) {
	_, err := client.Call(t.Context(), protocol.MethodInitialize, &initializeParams{RootPath: root}, nil)
	if err := errors.Join(err, client.Notify(t.Context(), protocol.MethodInitialized, nil)); err != nil {
		t.Fatal(err)
	}
}

func TestPanicCostsOneMessage(t *testing.T) {
	client := connectWith(t, map[string]method{
		"request":      request(func(*server, context.Context, *noParams) (any, error) { panic("broken") }),
		"notification": notification(func(*server, *noParams) { panic("broken") }),
	}, jsonrpc2.MethodNotFoundHandler)
	initialize(t, client, "")
	if _, err := client.Call(t.Context(), "request", nil, nil); !errors.Is(err, jsonrpc2.ErrInternal) {
		t.Errorf("got %v, want an internal error", err)
	}
	if err := client.Notify(t.Context(), "notification", nil); err != nil {
		t.Fatal(err)
	}
	if _, err := client.Call(t.Context(), methodStatus, nil, nil); err != nil {
		t.Errorf("the server did not carry on: %v", err)
	}
}

func TestCancelledRequestSaysSo(t *testing.T) {
	started := make(chan struct{})
	client := connectWith(t, map[string]method{"wait": request(func(_ *server, ctx context.Context, _ *noParams) (any, error) {
		close(started)
		<-ctx.Done()
		return nil, ctx.Err()
	})}, jsonrpc2.MethodNotFoundHandler)
	initialize(t, client, "")
	go func() {
		<-started
		// The first id went to initialize. If this fails, the call below never ends.
		_ = client.Notify(t.Context(), protocol.MethodCancelRequest, map[string]int{"id": 2})
	}()
	if _, err := client.Call(t.Context(), "wait", nil, nil); !errors.Is(err, protocol.ErrRequestCancelled) {
		t.Errorf("got %v, want a cancellation", err)
	}
}
