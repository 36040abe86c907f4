package cli

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"geo-lsp/analysis/config"
	"geo-lsp/analysis/engine"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
	"geo-lsp/analysis/suggest"
)

func init() { register(newInitCommand) }

const initHelp = `Suggests the settings that only you can give: the origin, the language, environment
variables that metadata reads, and the commands that verify a fix.

A value is written only if you confirm it: at the prompt, with its own flag, or with
--yes. With no terminal and no flag, the suggestions are listed and nothing is written.
Comments and settings already in ` + config.FileName + ` are kept.`

type initCommand struct {
	*app
	origin, language   string
	env                []string
	serveCmd, serveURL string
	yes                bool
}

// decision is a value that the owner has confirmed.
type decision struct {
	keys  []string
	value any
}

// setup is what init has settled for one site.
type setup struct {
	snap    *engine.Snapshot
	site    *engine.JudgedSite
	decided []decision
	// open lists the settings that stay unset.
	open []suggest.Setting
	// asked says that a prompt offered at least one setting.
	asked bool
}

func newInitCommand(a *app) *cobra.Command {
	c := &initCommand{app: a}
	cmd := &cobra.Command{
		Use:               "init [DIR]",
		Short:             "Suggest settings, and write those you confirm to " + config.FileName,
		Long:              initHelp,
		Example:           "  geo-lsp init\n  geo-lsp init --origin https://example.com --language en",
		Args:              argumentsAsInUse,
		ValidArgsFunction: completeFolders,
		RunE:              func(cmd *cobra.Command, args []string) error { return c.initialize(cmd, dirArgument(args, 0)) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	a.addFormatFlag(cmd)
	flags.StringVar(&c.origin, "origin", "", "set site.origin to `URL`")
	flags.StringVar(&c.language, "language", "", "set site.language to `TAG`")
	flags.StringArrayVar(&c.env, "env", nil, "declare a variable's production value, as `NAME=VALUE` (repeatable)")
	flags.StringVar(&c.serveCmd, "serve-cmd", "", "set fix.serve.command to the words of `CMD`")
	flags.StringVar(&c.serveURL, "serve-url", "", "set fix.serve.url to `URL`")
	flags.BoolVarP(&c.yes, "yes", "y", false, "confirm every suggestion that has just one candidate")
	return cmd
}

func (c *initCommand) initialize(cmd *cobra.Command, dir string) error {
	given, err := c.given(cmd)
	if err != nil {
		return err
	}
	snap, err := c.scan(cmd.Context(), dir)
	if err != nil {
		return err
	}
	sites := snap.Sites
	if len(given) > 0 {
		site, err := onlySite(snap, "a value given by flag")
		if err != nil {
			return err
		}
		sites = []*engine.JudgedSite{site}
	}
	// Every question comes before the first write, so that an interrupt leaves nothing half done.
	var setups []*setup
	for _, site := range sites {
		s := &setup{snap: snap, site: site, decided: given}
		if err := c.decide(cmd.Context(), s); err != nil {
			return err
		}
		setups = append(setups, s)
	}
	for _, s := range setups {
		if err := s.write(); err != nil {
			return err
		}
	}
	return c.reportSetups(setups)
}

// given returns the values that flags confirm.
func (c *initCommand) given(cmd *cobra.Command) ([]decision, error) {
	var given []decision
	add := func(flag string, value any, keys ...string) {
		if cmd.Flags().Changed(flag) {
			given = append(given, decision{keys, value})
		}
	}
	words, err := shellquote.Split(c.serveCmd)
	if err != nil {
		return nil, usageError(cmd, "--serve-cmd: %v", err)
	}
	add("origin", c.origin, "site", "origin")
	add("language", c.language, "site", "language")
	for _, pair := range c.env {
		name, value, ok := strings.Cut(pair, "=")
		if !ok || name == "" {
			return nil, usageError(cmd, "--env takes NAME=VALUE, not %q", pair)
		}
		add("env", value, "env", name)
	}
	add("serve-cmd", words, "fix", "serve", "command")
	add("serve-url", c.serveURL, "fix", "serve", "url")
	return given, nil
}

// prompts reports whether to ask. Flags say that the owner has already decided.
func (c *initCommand) prompts(s *setup) bool {
	return c.interactive && !c.yes && !c.wantsJSON() && len(s.decided) == 0
}

func (c *initCommand) decide(ctx context.Context, s *setup) error {
	settings := slices.DeleteFunc(suggest.For(s.snap, s.site), func(setting suggest.Setting) bool {
		return slices.ContainsFunc(s.decided, func(d decision) bool {
			return slices.Equal(d.keys[:min(len(d.keys), len(setting.Keys))], setting.Keys)
		})
	})
	if c.prompts(s) {
		return c.interview(ctx, s, settings)
	}
	for _, setting := range settings {
		if c.yes && len(setting.Candidates) == 1 {
			s.decided = append(s.decided, decision{setting.Keys, setting.Candidates[0].Value})
		} else {
			s.open = append(s.open, setting)
		}
	}
	return nil
}

func (s *setup) file() string { return path.Join(s.site.Facts.Root, config.FileName) }

// edited returns the site's file as the disk has it now, with the decisions made, if the result is valid.
func (s *setup) edited(decisions ...decision) (text string, err error) {
	files := source.NewTree(s.snap.Files.Root())
	if file := files.Read(s.file()); file != nil {
		if text = file.Text; file.Err != nil {
			return "", file.Err
		}
	}
	for _, d := range decisions {
		if text, err = config.Set(text, d.keys, d.value); err != nil {
			return "", err
		}
	}
	files = files.Apply(source.Change{Path: s.file(), Kind: source.SetBuffer, Text: text})
	if _, errs := config.Load(files, s.site.Facts.Root); len(errs) > 0 {
		return "", &reason.Error{Code: reason.Usage, Message: errs[0].Message, Advice: "Nothing was written. See `geo-lsp init --help`."}
	}
	return text, nil
}

func (s *setup) write() error {
	if len(s.decided) == 0 {
		return nil
	}
	text, err := s.edited(s.decided...)
	if err != nil {
		return err
	}
	// Through a Root, a symbolic link cannot lead the write out of the repository.
	root, err := os.OpenRoot(s.snap.Files.Root())
	if err == nil {
		defer root.Close()
		err = root.WriteFile(filepath.FromSlash(s.file()), []byte(text), 0o644)
	}
	if err != nil {
		return &reason.Error{Code: reason.WriteFailed, Message: fmt.Sprintf("%s cannot be written: %v", s.snap.Display(s.file()), err)}
	}
	return nil
}
