package lsp_test

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/textproto"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// patience only keeps a broken server from hanging the tests; nothing waits it out otherwise.
var patience = flag.Duration("patience", time.Minute, "how long to wait for the server before failing")

type object = map[string]any

// message is any JSON-RPC message. The editor shares no code with the server, so they share no mistakes.
type message struct {
	ID     json.RawMessage
	Method string
	Params json.RawMessage
	Result json.RawMessage
	Error  *rpcError
}

type rpcError struct {
	Code    int
	Message string
}

func (e *rpcError) Error() string { return fmt.Sprintf("%d %s", e.Code, e.Message) }

// editor is a fake client that speaks real LSP. What the server sends unasked
// becomes one line each in events, for which tests wait.
type editor struct {
	profile
	root string

	writeMu sync.Mutex
	server  io.WriteCloser

	mu          sync.Mutex
	changed     chan struct{} // closed and replaced on each message
	gone        bool
	lastID      int
	responses   map[string]message
	events      []string
	prompts     []prompt
	progress    json.RawMessage // the latest token
	diagnostics map[string][]diagnostic
	shown       string // the file that the server last asked to show

	buffersMu sync.Mutex // held while a change is sent, so that versions arrive in order
	buffers   map[string]*buffer
}

type prompt struct {
	id      json.RawMessage
	choices []string
}

func newEditor(p profile, root string, toServer io.WriteCloser, fromServer io.Reader) *editor {
	e := &editor{
		profile: p, root: root, server: toServer, changed: make(chan struct{}),
		responses: map[string]message{}, diagnostics: map[string][]diagnostic{}, buffers: map[string]*buffer{},
	}
	go e.listen(bufio.NewReader(fromServer))
	return e
}

func (e *editor) initialize(folders ...string) error {
	params := object{"processId": nil, "rootUri": nil, "capabilities": json.RawMessage(e.capabilities)}
	var listed []object
	for _, folder := range folders {
		listed = append(listed, e.folder(folder))
	}
	if len(folders) > 0 {
		params["rootUri"] = e.uri(folders[0])
	}
	if len(folders) > 1 {
		params["workspaceFolders"] = listed
	}
	if err := e.call("initialize", params, nil); err != nil {
		return err
	}
	e.notify("initialized", object{})
	return nil
}

func (e *editor) folder(name string) object { return object{"uri": e.uri(name), "name": name} }

func (e *editor) write(raw string) {
	e.writeMu.Lock()
	defer e.writeMu.Unlock()
	// A server that has gone is noticed by whoever waits for it.
	_, _ = io.WriteString(e.server, raw)
}

func frame(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }

func (e *editor) send(fields object) {
	fields["jsonrpc"] = "2.0"
	body, err := json.Marshal(fields)
	if err != nil {
		panic(err)
	}
	e.write(frame(string(body)))
}

func (e *editor) notify(method string, params any) {
	e.send(object{"method": method, "params": params})
}

func (e *editor) begin(method string, params any) (id int) {
	e.mu.Lock()
	e.lastID++
	id = e.lastID
	e.mu.Unlock()
	e.send(object{"id": id, "method": method, "params": params})
	return id
}

func (e *editor) finish(id int, result any) error {
	var response message
	err := e.until(fmt.Sprint("response ", id), func() (ok bool) {
		response, ok = e.responses[strconv.Itoa(id)]
		return ok
	})
	switch {
	case err != nil:
		return err
	case response.Error != nil:
		return response.Error
	case result == nil:
		return nil
	}
	return json.Unmarshal(response.Result, result)
}

func (e *editor) call(method string, params, result any) error {
	return e.finish(e.begin(method, params), result)
}

// settle returns once the server has published all that follows from the messages so far.
func (e *editor) settle() error { return e.call("geo/status", nil, nil) }

// until waits for a condition, which is tested with e.mu held.
func (e *editor) until(what string, met func() bool) error {
	timeout := time.After(*patience)
	for {
		e.mu.Lock()
		done, gone, changed, events := met(), e.gone, e.changed, strings.Join(e.events, "\n")
		e.mu.Unlock()
		if done {
			return nil
		}
		if gone {
			return fmt.Errorf("the server left before %s; unclaimed events:\n%s", what, events)
		}
		select {
		case <-changed:
		case <-timeout:
			return fmt.Errorf("gave up waiting for %s; unclaimed events:\n%s", what, events)
		}
	}
}

// await claims the first event that matches.
func (e *editor) await(pattern *regexp.Regexp) (event string, err error) {
	err = e.until(pattern.String(), func() bool {
		i := slices.IndexFunc(e.events, pattern.MatchString)
		if i >= 0 {
			event = e.events[i]
			e.events = slices.Delete(e.events, i, i+1)
		}
		return i >= 0
	})
	return event, err
}

// answer replies to the latest prompt with the choice of that title, or dismisses it for "".
func (e *editor) answer(title string) error {
	e.mu.Lock()
	if len(e.prompts) == 0 {
		e.mu.Unlock()
		return fmt.Errorf("no prompt is open")
	}
	latest := e.prompts[len(e.prompts)-1]
	e.prompts = e.prompts[:len(e.prompts)-1]
	e.mu.Unlock()
	var result any
	if title != "" {
		if !slices.Contains(latest.choices, title) {
			return fmt.Errorf("%q is not among %q", title, latest.choices)
		}
		result = object{"title": title}
	}
	e.send(object{"id": latest.id, "result": result})
	return nil
}

func (e *editor) update(change func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	change()
	close(e.changed)
	e.changed = make(chan struct{})
}

func (e *editor) record(format string, args ...any) {
	e.update(func() { e.events = append(e.events, fmt.Sprintf(format, args...)) })
}

func (e *editor) listen(in *bufio.Reader) {
	defer e.update(func() { e.gone = true })
	for {
		header, err := textproto.NewReader(in).ReadMIMEHeader()
		if err != nil {
			return
		}
		length, _ := strconv.Atoi(header.Get("Content-Length"))
		body := make([]byte, length)
		if _, err := io.ReadFull(in, body); err != nil {
			return
		}
		switch m := parse[message](body); {
		case m.Method != "":
			e.receive(m)
		case string(m.ID) == "null":
			e.record("error: %v", m.Error)
		default:
			e.update(func() { e.responses[string(m.ID)] = m })
		}
	}
}

func parse[T any](raw []byte) (value T) {
	if err := json.Unmarshal(raw, &value); err != nil {
		panic(fmt.Sprintf("the server sent %s: %v", raw, err))
	}
	return value
}

// incoming has the fields of every message that the server sends.
type incoming struct {
	URI, Message, Title string
	URIs                []string
	Token               json.RawMessage
	Value               struct{ Kind, Title, Message string }
	Actions             []struct{ Title string }
	Diagnostics         []diagnostic
	Edit                workspaceEdit
	Files               []struct{ URI, Before, After string }
}

func (e *editor) receive(m message) {
	var params incoming
	if len(m.Params) > 0 {
		params = parse[incoming](m.Params)
	}
	switch m.Method {
	case "textDocument/publishDiagnostics":
		e.update(func() { e.diagnostics[e.name(params.URI)] = params.Diagnostics })
		e.record("published: %s", e.name(params.URI))
	case "window/showMessage":
		e.record("message: %s", params.Message)
	case "window/logMessage":
		e.record("log: %s", params.Message)
	case "$/progress":
		e.update(func() { e.progress = params.Token })
		e.record("progress: %s %s%s", params.Value.Kind, params.Value.Title, params.Value.Message)
	case "window/showMessageRequest":
		asked := prompt{id: m.ID}
		for _, action := range params.Actions {
			asked.choices = append(asked.choices, action.Title)
		}
		e.update(func() { e.prompts = append(e.prompts, asked) })
		e.record("prompt: %s [%s]", params.Message, strings.Join(asked.choices, "|"))
	default:
		// The reader must go on while these write to the server, or both sides could block on full pipes.
		go e.act(m, params)
	}
}

func (e *editor) act(m message, params incoming) {
	var result any
	detail := string(m.Params)
	switch m.Method {
	case "workspace/applyEdit":
		result = object{"applied": e.applyEdit(params.Edit) == nil}
	case "window/showDocument":
		e.update(func() { e.shown = e.name(params.URI) })
		result, detail = object{"success": true}, e.name(params.URI)
	case "geo/filesWritten":
		for _, u := range params.URIs {
			e.reload(e.name(u))
		}
	case "geo/saveFiles":
		for _, u := range params.URIs {
			e.save(e.name(u))
		}
		result = object{"saved": true}
	}
	if m.ID != nil {
		e.send(object{"id": m.ID, "result": result})
	}
	e.record("%s: %s", m.Method, detail)
}
