package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/runner/control"
	"github.com/reprise-dev/reprise/internal/runner/git"
	"github.com/reprise-dev/reprise/internal/runner/gitaccess"
)

var gitHelpers = map[string]func(*git.Repository) error{
	protocol.GitCheckout: gitCheckout,
	protocol.GitHead:     gitHead,
	protocol.GitSync:     gitSync,
	protocol.GitPurge:    gitPurge,
}

func gitCommand(args []string) error {
	callback := len(args) > 1 && slices.Contains([]string{gitaccess.CommandCredential, gitaccess.CommandSSH}, args[0])
	if !callback && (len(args) != 1 || gitHelpers[args[0]] == nil) {
		return usagef("it takes one of checkout, head, sync and purge")
	}
	access, err := gitaccess.Inherited()
	if err != nil {
		return err
	}
	if callback {
		return answerGit(access, args[0], args[1:])
	}
	repository, err := git.Open(access, os.Getenv(protocol.WorkspaceVariable), os.Stderr)
	if err != nil {
		return err
	}
	return gitHelpers[args[0]](repository)
}

// answerGit serves the git program, which was configured to call this one.
func answerGit(access gitaccess.Access, command string, args []string) error {
	switch {
	case command == gitaccess.CommandSSH:
		return access.SSH(args)
	case args[0] == "get":
		return access.Credential(os.Stdin, os.Stdout)
	default: // there is nothing to store or erase
		return nil
	}
}

func gitCheckout(repository *git.Repository) error {
	checkout, err := repository.Checkout()
	if err != nil {
		return err
	}
	fmt.Printf("checked out %s at %s\n", checkout.Branch, checkout.Commit)
	return errors.Join(
		writeOutput(protocol.OutputCommit, checkout.Commit),
		writeOutput(protocol.OutputBranch, checkout.Branch),
		writeOutput(protocol.OutputHead, checkout.Head),
		writeOutput(protocol.OutputCacheScope, checkout.CacheScope),
	)
}

func gitHead(repository *git.Repository) error {
	move := givenMove()
	var err error
	if move.New, err = repository.Head(move.Branch); err != nil {
		return err
	}
	if move.Old != "" {
		own, err := repository.Owns(move, func() (string, error) { return control.Ask(control.Request{Baseline: true}) })
		if own {
			err = writeOutput(protocol.OutputOwn, "true")
		}
		if err != nil {
			return err
		}
	}
	_, err = fmt.Println(move.New)
	return err
}

func gitSync(repository *git.Repository) error {
	commit, err := repository.Sync(givenMove(), os.Getenv(protocol.InputPrefer))
	if err != nil {
		return err
	}
	fmt.Println("the workspace is at", commit)
	return writeOutput(protocol.OutputCommit, commit)
}

func gitPurge(repository *git.Repository) error {
	switch deleted, err := repository.Purge(); {
	case err != nil:
		return err
	case deleted:
		fmt.Println("the branch is deleted")
	default:
		fmt.Println("the remote does not have the branch")
	}
	return nil
}

func givenMove() git.Move {
	return git.Move{Branch: os.Getenv(protocol.InputBranch), Old: os.Getenv(protocol.InputOld), New: os.Getenv(protocol.InputNew)}
}

func writeOutput(name, value string) error {
	return os.WriteFile(filepath.Join(os.Getenv(protocol.OutputsVariable), name), []byte(value), 0o644)
}
