package models

import "geo-lsp/analysis/internal/eval"

// onceUIMetadata is Meta.generate of Once UI, which gives the metadata of a Next.js page.
func onceUIMetadata(_ *Site, in *eval.Interpreter, arguments eval.Arguments) eval.Value {
	options := arguments.At(0)
	other := doubt(in, "this part of Once UI's metadata is not evaluated")
	title, description := prop("title", options.Get("title")), prop("description", options.Get("description"))
	for _, key := range []string{"robots", "noindex", "nofollow", "alternates"} { // Versions differ on these.
		if !eval.IsFalse(options.Get(key)) {
			return in.NewOpenObject(other, title, description)
		}
	}
	return in.NewRecord(title, description,
		prop("metadataBase", eval.Doubtful(other)), prop("openGraph", in.NewOpenObject(other)), prop("twitter", in.NewOpenObject(other)))
}
