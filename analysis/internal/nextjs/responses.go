package nextjs

import (
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/internal/eval"
	"geo-lsp/analysis/internal/pathpattern"
	"geo-lsp/analysis/reason"
)

// What a response that middleware makes does, kept under actionKey.
const (
	actionKey   = "\x00action"
	passesOn    = "next"
	rewrites    = "rewrite"
	redirects   = "redirect"
	respondsNow = "respond"
)

// callServerAPI answers the calls that middleware makes, those of the common login libraries included.
func callServerAPI(in *eval.Interpreter, name string, arguments eval.Arguments) (eval.Value, bool) {
	switch strings.Replace(name, "next/server#NextResponse", "Response", 1) {
	case "Response.next":
		return newResponse(in, passesOn, eval.Value{}, arguments.At(0), 200), true
	case "Response.rewrite":
		return newResponse(in, rewrites, arguments.At(0), arguments.At(1), 200), true
	case "Response.redirect":
		status := 307
		if name == "Response.redirect" {
			status = 302
		}
		return newResponse(in, redirects, arguments.At(0), arguments.At(1), status), true
	case "Response.json", "new Response":
		return newResponse(in, respondsNow, eval.Value{}, arguments.At(1), 200), true
	case "next-auth/middleware#default", "next-auth/middleware#withAuth":
		return withAuth(in, arguments)
	case "@clerk/nextjs/server#clerkMiddleware":
		return clerkMiddleware(arguments.At(0)), true
	case "@clerk/nextjs/server#createRouteMatcher":
		return routeMatcher(arguments.At(0)), true
	}
	return eval.Value{}, false
}

func newResponse(in *eval.Interpreter, action facts.Text, target, init eval.Value, status int) eval.Value {
	code := init.Get("status")
	if init.Kind == eval.Number {
		code = init
	} else if code.Kind == eval.Undefined {
		code = eval.Num(float64(status))
	}
	// The headers are kept as properties of the object that has their methods.
	var headers eval.Value
	set := eval.Native(func(in *eval.Interpreter, arguments eval.Arguments) eval.Value {
		in.Assign(headers, strings.ToLower(string(arguments.At(0).AsText())), arguments.At(1))
		return nothing(in, nil)
	})
	headers = in.Extend(init.Get("headers"), eval.Property{Key: "set", Value: set}, eval.Property{Key: "append", Value: set})
	return in.NewObject(
		eval.Property{Key: actionKey, Value: eval.Text(action), Span: in.Here()},
		eval.Property{Key: "url", Value: eval.Text(target.AsText(), target.Doubts()...)},
		eval.Property{Key: "status", Value: code},
		eval.Property{Key: "headers", Value: headers},
		eval.Property{Key: "cookies", Value: in.NewObject(constant("set", nothing(in, nil)), constant("delete", nothing(in, nil)))},
	)
}

func newRequest(in *eval.Interpreter, address eval.URL, basePath string, why facts.Doubt) eval.Value {
	full := address
	full.Pathname = facts.Text(basePath) + full.Pathname
	return in.NewOpenObject(why,
		eval.Property{Key: "nextUrl", Value: in.NewURL(address, why)},
		eval.Property{Key: "url", Value: eval.Text(full.Href(), why)},
		eval.Property{Key: "method", Value: eval.Text("GET")},
		eval.Property{Key: "headers", Value: requestHeaders(in)},
		eval.Property{Key: "cookies", Value: noCookies(in)},
	)
}

func signInRedirect(in *eval.Interpreter) eval.Value {
	return newResponse(in, redirects, eval.Text(facts.Hole+"/signin"), nothing(in, nil), 307)
}

// withAuth is NextAuth's middleware, which sends a visitor with no session to sign in unless its `authorized` callback says otherwise.
func withAuth(in *eval.Interpreter, arguments eval.Arguments) (eval.Value, bool) {
	if _, isRequest := arguments.At(0).Get("nextUrl").URL(); isRequest {
		return signInRedirect(in), true
	}
	options := arguments.At(max(len(arguments)-1, 0))
	return eval.Native(func(in *eval.Interpreter, call eval.Arguments) eval.Value {
		allowed := eval.Bool(false)
		if authorized := options.Get("callbacks").Get("authorized"); !isFalse(authorized) {
			allowed = in.Invoke(authorized, in.NewObject(
				eval.Property{Key: "req", Value: call.At(0)}, eval.Property{Key: "token", Value: eval.Value{Kind: eval.Null}})).Awaited()
		}
		switch truthy, known := allowed.Truth(); {
		case !known:
			return allowed
		case !truthy:
			return signInRedirect(in)
		case arguments.At(0).Kind == eval.Function:
			return in.Invoke(arguments[0], call...)
		}
		return nothing(in, nil)
	}), true
}

// clerkMiddleware calls the owner's handler for a visitor with no session.
func clerkMiddleware(handler eval.Value) eval.Value {
	return eval.Native(func(in *eval.Interpreter, call eval.Arguments) eval.Value {
		if handler.Kind != eval.Function {
			return nothing(in, nil)
		}
		protect := eval.Property{Key: "protect", Value: eval.Native(func(in *eval.Interpreter, _ eval.Arguments) eval.Value {
			in.Throw(signInRedirect(in))
			return eval.Value{}
		})}
		session := in.NewOpenObject(doubt(reason.RuntimeData, in.Here(), "the value comes from the visitor's session"), protect,
			eval.Property{Key: "userId", Value: eval.Value{Kind: eval.Null}}, constant("redirectToSignIn", signInRedirect(in)))
		auth := eval.Native(func(*eval.Interpreter, eval.Arguments) eval.Value { return session }, protect)
		return in.Invoke(handler, auth, call.At(0))
	})
}

func routeMatcher(patterns eval.Value) eval.Value {
	return eval.Native(func(in *eval.Interpreter, call eval.Arguments) eval.Value {
		unknown := eval.Doubtful(doubt(reason.Middleware, in.Here(), "the route matcher cannot be read"))
		address, _ := call.At(0).Get("nextUrl").URL()
		for _, item := range asList(patterns) {
			written, known := item.Value.Whole()
			pattern, err := pathpattern.Compile(written)
			if !known || err != nil || item.Gap != nil {
				return unknown
			}
			if _, matches := pattern.Match(string(address.Pathname)); matches {
				return eval.Bool(true)
			}
		}
		return eval.Bool(false)
	})
}
