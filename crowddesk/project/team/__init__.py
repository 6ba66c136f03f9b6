"""Working as a team: hand-outs, replies, merging, the shared folder, backups and rescue."""
