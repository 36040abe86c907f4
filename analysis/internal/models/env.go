package models

import "geo-lsp/analysis/internal/eval"

// checkedEnv is t3-env's createEnv, which gives each variable as its schema leaves it.
func checkedEnv(_ *Site, in *eval.Interpreter, arguments eval.Arguments) eval.Value {
	options := arguments.At(0)
	other := doubt(in, "the variable has no schema that is read")
	if _, open := options.Properties(); open != nil || !eval.IsFalse(options.Get("createFinalSchema")) {
		return eval.Doubtful(other)
	}
	var variables []eval.Property
	for _, group := range []string{"server", "client", "shared"} {
		schemas, open := options.Get(group).Properties()
		if open != nil {
			return eval.Doubtful(open...)
		}
		for _, schema := range schemas {
			variables = append(variables, prop(schema.Key, checkedVariable(in, options, schema)))
		}
	}
	return in.NewOpenObject(other, variables...)
}

func checkedVariable(in *eval.Interpreter, options eval.Value, schema eval.Property) eval.Value {
	given := in.Environment(schema.Key)
	if all := options.Get("runtimeEnv"); all.Kind != eval.Undefined {
		given = in.Member(all, schema.Key)
	} else if own, listed := options.Get("experimental__runtimeEnv").Lookup(schema.Key); listed && own.Maybe == nil {
		given = own.Value
	}
	if given.Vague() {
		return given
	}
	if written, _ := in.Whole(given); given.Kind == eval.String && written == "" && eval.IsTrue(options.Get("emptyStringAsUndefined")) {
		given = undefined
	}
	switch parsed, skips := (&Parsing{In: in}).With(schema.Value, given), options.Get("skipValidation"); {
	case eval.IsFalse(skips):
		return parsed
	case eval.IsTrue(skips):
		return given
	default:
		return eval.Either(skips.Doubts(), parsed, given)
	}
}
