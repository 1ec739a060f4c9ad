"""QAT, QuickAssist Technology."""
