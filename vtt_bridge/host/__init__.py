"""From a campaign's folder to the rules that the kernel runs."""
