package eval

import (
	"path"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/internal/modules"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
)

type bindingKey struct {
	module *modules.Module
	name   string
}

// topLevel evaluates a top-level name, once in each evaluation.
func (in *Interpreter) topLevel(s *scope, name string) Value {
	module, key := s.module, bindingKey{s.module, name}
	binding := module.Bindings[name]
	if value, started := in.bindings[key]; started {
		if value == nil {
			return Doubtful(facts.Doubt{Code: reason.BudgetExceeded, Text: name + " is defined in a cycle", Span: module.Span(binding.Name)})
		}
		return *value
	}
	in.bindings[key] = nil
	top := &scope{module: module, depth: s.depth}
	value := in.isolated(func() Value { return in.initialValue(top, name, binding) })
	if binding.Declaration.Kind() != "function_declaration" {
		if write, ok := module.Mutation(name); ok && (write.Rebinds || value.changeable()) {
			value = changedLater(module, name, write)
		} else if value.changeable() {
			value = in.unlessLent(top, name, value)
		}
	}
	in.bindings[key] = &value
	return value
}

// unlessLent makes a value unknown if it is handed to an imported function that changes its parameter.
func (in *Interpreter) unlessLent(top *scope, name string, value Value) Value {
	for _, loan := range top.module.Loans() {
		if loan.Name != name {
			continue
		}
		borrower, ok := in.isolated(func() Value { return in.eval(loan.Call.Field("function"), top) }).ref.(*closure)
		if !ok || loan.Argument >= len(modules.Parameters(borrower.node)) {
			continue
		}
		writes := borrower.scope.module.Writes(borrower.node)
		for _, parameter := range modules.PatternNames(modules.Parameters(borrower.node)[loan.Argument]) {
			if _, changed := writes[borrower.scope.module.Source(parameter)]; changed {
				return changedLater(top.module, name, modules.Write{Node: loan.Call})
			}
		}
	}
	return value
}

func (v Value) changeable() bool {
	return v.Kind == Object || v.Kind == List || v.Kind == namespace || v.Kind == Unknown && v.ref != nil
}

// isolated evaluates top-level code, which runs whatever condition its reader is under.
func (in *Interpreter) isolated(evaluate func() Value) Value {
	throws, here, waited := in.Throws, in.here, in.Waited
	defer func() { in.Throws, in.here, in.Waited = throws, here, waited }()
	return in.guarded(func() Value {
		in.control = control{owner: owners.Add(1), clock: in.clock}
		return evaluate()
	})
}

func (in *Interpreter) initialValue(top *scope, name string, binding *modules.Binding) (value Value) {
	declaration := binding.Declaration
	switch {
	case binding.From != "":
		return in.importValue(top, binding, func(file string) lookup { return in.imported(file, binding.Imported, top.depth+1) })
	case binding.Truncated && declaration.Kind() == "variable_declarator":
		return syntaxError(top.module.Span(binding.Name))
	case declaration.Kind() != "variable_declarator":
		return in.eval(declaration, top)
	case declaration.Broken() && !declaration.Field("value").Broken():
		return syntaxError(top.module.Span(declaration))
	}
	in.bind(declaration.Field("name"), in.eval(declaration.Field("value"), top), top, func(bound string, part Value) {
		if bound == name {
			value = part
		}
	})
	value.Literal = value.Literal && declaration.Field("name") == binding.Name
	return value
}

func changedLater(module *modules.Module, name string, write modules.Write) Value {
	return Doubtful(facts.Doubt{Code: reason.Mutated, Text: name + " may be changed after its declaration", Span: module.Span(write.Node)})
}

func syntaxError(span source.Span) Value {
	return Doubtful(facts.Doubt{Code: reason.SyntaxError, Text: path.Base(span.File) + " has a syntax error here", Span: span})
}
