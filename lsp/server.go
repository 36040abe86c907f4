// Package lsp is the language server: the protocol edge over the same engine
// that the command line uses.
//
// Notifications are handled in wire order and only record what changed. Each
// workspace folder has one goroutine that analyses and publishes, and each
// request runs on its own. Fixes are written to the disk by verify, never
// through the editor. No protocol type leaves this package.
package lsp

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.uber.org/zap"
)

// Options configures Serve.
type Options struct {
	In  io.Reader
	Out io.Writer
	// Log must not write to Out.
	Log     *zap.Logger
	Version string
}

// Serve runs the server until the editor says exit or goes away, or ctx ends.
// It returns the process's exit code once every command that it started has ended.
func Serve(ctx context.Context, options Options) int {
	// Writing to a closed stdout would otherwise kill the process before it can end its children.
	brokenPipes := make(chan os.Signal, 1)
	signal.Notify(brokenPipes, syscall.SIGPIPE)
	defer signal.Stop(brokenPipes)

	return newServer(options).serve(ctx)
}

type server struct {
	Options
	methods map[string]method
	conn    jsonrpc2.Conn
	cancels cancellations

	// ctx ends at shutdown, and with it all work.
	ctx      context.Context
	stopWork context.CancelFunc
	exitCode chan int
	tasks    sync.WaitGroup
	tasksMu  sync.Mutex // orders the start of a task before the wait for all

	// phase belongs to the goroutine that reads messages.
	phase phase
	// client is set by initialize, before any concurrent work.
	client capabilities
}

func newServer(options Options) *server {
	return &server{Options: options, exitCode: make(chan int, 1), methods: map[string]method{
		protocol.MethodInitialize:    inOrder((*server).initialize),
		protocol.MethodShutdown:      inOrder((*server).shutdown),
		protocol.MethodExit:          notification((*server).exit),
		protocol.MethodCancelRequest: notification((*server).cancelRequest),
	}}
}

func (s *server) serve(ctx context.Context) int {
	s.ctx, s.stopWork = context.WithCancel(ctx)
	defer s.stop()
	framed := &stream{in: bufio.NewReader(s.In), out: s.Out, log: s.Log, hungUp: func() { s.end(0) }}
	s.conn = jsonrpc2.NewConn(framed, jsonrpc2.WithCodec(codec{}))
	s.conn.Go(context.WithoutCancel(ctx), s.handle)
	select {
	case code := <-s.exitCode:
		return code
	case <-ctx.Done():
		return 0
	}
}

// end makes serve return. The first code stands.
func (s *server) end(code int) {
	select {
	case s.exitCode <- code:
	default:
	}
}

// stop cancels all background work and waits for it.
func (s *server) stop() {
	s.tasksMu.Lock()
	s.stopWork()
	s.tasksMu.Unlock()
	s.tasks.Wait()
}

func (s *server) notify(method string, params any) {
	if err := s.conn.Notify(context.Background(), method, params); err != nil {
		s.Log.Debug("notification not sent", zap.String("method", method), zap.Error(err))
	}
}

func (s *server) logToClient(kind protocol.MessageType, message string) {
	s.Log.Info(message)
	s.notify(protocol.MethodWindowLogMessage, &protocol.LogMessageParams{Type: kind, Message: message})
}
