"""Any school's list, or a lab's table of children: reading it, and taking it into a study."""
