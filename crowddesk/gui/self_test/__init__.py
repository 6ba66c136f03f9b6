"""`crowddesk --self-test`: a small team's whole job, done in a temporary folder."""
