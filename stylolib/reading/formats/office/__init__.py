"""Word processors' files: the visible body, with every tracked change accepted."""
