"""FLEx projects (`.fwdata`) and their backups (`.fwbackup`). They can be large, so they are streamed."""
