"""From a few photographs, with the help of what each is said to show."""
