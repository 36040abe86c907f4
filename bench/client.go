//go:build linux

package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/textproto"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"
)

// client is the least of an editor: it opens and edits files, and waits for their diagnostics.
type client struct {
	server  *exec.Cmd
	root    string
	input   io.WriteCloser
	output  *os.File
	reader  *textproto.Reader
	version int
	// err is the first failure; every later call does nothing.
	err error
}

type object = map[string]any

type message struct {
	ID     json.RawMessage
	Method string
	Params json.RawMessage
}

type diagnostic struct{ Code any }

const serverPatience = 2 * time.Minute

// connect starts a server and goes through the handshake.
func connect(server job, env ...string) *client {
	c := &client{server: server.command()}
	c.server.Env = append(os.Environ(), env...)
	output, serverEnd, err := os.Pipe() // Unlike StdoutPipe's, its type has deadlines.
	if err != nil {
		return &client{err: err}
	}
	defer serverEnd.Close()
	c.output, c.reader, c.server.Stdout = output, textproto.NewReader(bufio.NewReader(output)), serverEnd
	var rootErr, inputErr error
	c.root, rootErr = filepath.Abs(server.dir)
	c.input, inputErr = c.server.StdinPipe()
	if err := errors.Join(rootErr, inputErr, c.server.Start()); err != nil {
		return &client{err: err}
	}
	c.call("initialize", object{
		"processId": os.Getpid(), "rootUri": c.uri("."), "workspaceFolders": []object{{"uri": c.uri("."), "name": "site"}},
		"capabilities": object{"textDocument": object{"publishDiagnostics": object{"relatedInformation": true}}},
	})
	c.send(object{"method": "initialized", "params": object{}})
	return c
}

func (c *client) uri(name string) string {
	return (&url.URL{Scheme: "file", Path: filepath.Join(c.root, name)}).String()
}

func (c *client) send(content object) {
	if c.err != nil {
		return
	}
	content["jsonrpc"] = "2.0"
	body, _ := json.Marshal(content) // It holds only strings, numbers and maps.
	_, c.err = fmt.Fprintf(c.input, "Content-Length: %d\r\n\r\n%s", len(body), body)
}

// await reads messages until one is wanted, and gives the server's own requests an empty answer.
func (c *client) await(wanted func(message) bool) {
	if c.err == nil {
		c.err = c.output.SetReadDeadline(time.Now().Add(serverPatience))
	}
	for c.err == nil {
		var m message
		if m, c.err = c.receive(); c.err != nil || wanted(m) {
			return
		}
		if m.ID != nil && m.Method != "" {
			c.send(object{"id": m.ID, "result": nil})
		}
	}
}

func (c *client) receive() (m message, err error) {
	header, err := c.reader.ReadMIMEHeader()
	if err != nil {
		return m, fmt.Errorf("reading from %s: %w", c.server.Args, err)
	}
	length, err := strconv.Atoi(header.Get("Content-Length"))
	if err != nil {
		return m, err
	}
	body := make([]byte, length)
	if _, err := io.ReadFull(c.reader.R, body); err != nil {
		return m, err
	}
	return m, json.Unmarshal(body, &m)
}

func (c *client) call(method string, params any) {
	request := object{"id": 1, "method": method}
	if params != nil {
		request["params"] = params
	}
	c.send(request)
	c.await(func(m message) bool { return m.ID != nil && m.Method == "" })
}

func (c *client) open(name, text string) {
	document := object{"uri": c.uri(name), "languageId": "typescriptreact", "version": c.version, "text": text}
	c.send(object{"method": "textDocument/didOpen", "params": object{"textDocument": document}})
}

func (c *client) change(name, text string) {
	c.version++
	c.send(object{"method": "textDocument/didChange", "params": object{
		"textDocument": object{"uri": c.uri(name), "version": c.version}, "contentChanges": []object{{"text": text}},
	}})
}

func (c *client) awaitDiagnostics(name string, wanted func([]diagnostic) bool) {
	c.await(func(m message) bool {
		var published struct {
			URI         string
			Diagnostics []diagnostic
		}
		if m.Method != "textDocument/publishDiagnostics" || json.Unmarshal(m.Params, &published) != nil {
			return false
		}
		uri, err := url.Parse(published.URI)
		return err == nil && uri.Path == filepath.Join(c.root, name) && wanted(published.Diagnostics)
	})
}

// close ends the server and returns the session's first failure.
func (c *client) close() error {
	if c.server == nil {
		return c.err
	}
	failure := c.err
	c.call("shutdown", nil)
	c.send(object{"method": "exit"})
	c.input.Close()
	kill := time.AfterFunc(2*time.Second, func() { _ = c.server.Process.Kill() })
	defer kill.Stop()
	_ = c.server.Wait() // How a server exits is not what is measured.
	c.output.Close()
	return failure
}
