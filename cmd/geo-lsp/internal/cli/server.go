package cli

import (
	"os"

	"github.com/spf13/cobra"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"geo-lsp/analysis/pacing"
	"geo-lsp/cmd/geo-lsp/internal/style"
	"geo-lsp/lsp"
)

// addLanguageServer makes the root command the language server.
func (a *app) addLanguageServer(root *cobra.Command) {
	flags := root.Flags()
	stdio := flags.Bool("stdio", false, "serve the Language Server Protocol on stdin and stdout")
	logFile := flags.String("log-file", "", "append the server's log to `FILE` instead of stderr")
	// Not cobra's own flag: its template would keep the linker from dropping any unused method.
	version := flags.BoolP("version", "v", false, "version for geo-lsp")
	// Clients pass this to any server; the initialize request carries the same number.
	flags.Int("clientProcessId", 0, "")
	flags.Lookup("clientProcessId").Hidden = true

	root.RunE = func(cmd *cobra.Command, _ []string) error {
		if *version {
			return a.printVersion()
		}
		if !*stdio && *logFile == "" && style.IsTerminal(a.stdin) {
			return cmd.Help()
		}
		pacing.Serve()
		sink := a.stderr
		if *logFile != "" {
			file, err := os.OpenFile(*logFile, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
			if err != nil {
				return usageError(cmd, "--log-file: %v", err)
			}
			defer file.Close()
			sink = file
		}
		encoder := zapcore.NewConsoleEncoder(zap.NewDevelopmentEncoderConfig())
		log := zap.New(zapcore.NewCore(encoder, zapcore.Lock(zapcore.AddSync(sink)), zap.InfoLevel))
		return exitStatus(lsp.Serve(cmd.Context(), lsp.Options{In: a.stdin, Out: a.rawOut, Log: log, Version: a.version}))
	}
}
