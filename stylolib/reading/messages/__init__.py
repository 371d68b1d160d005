"""Files that hold many short texts: sheets, JSON, mail and chats. Each message becomes a text."""
