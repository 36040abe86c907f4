package lsp

import (
	"context"
	"sync"
)

// cancellations finds running work by the name that the client knows it by: a request id or a progress token.
type cancellations struct{ running sync.Map }

// track returns the context of the work and the function that ends it.
func (c *cancellations) track(parent context.Context, name any) (context.Context, func()) {
	ctx, cancel := context.WithCancel(parent)
	c.running.Store(name, cancel)
	return ctx, func() {
		c.running.Delete(name)
		cancel()
	}
}

func (c *cancellations) cancel(name any) {
	if cancel, ok := c.running.Load(name); ok {
		cancel.(context.CancelFunc)()
	}
}
