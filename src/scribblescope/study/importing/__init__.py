"""Bulk import: a lab's folders of ink and pictures, each drawing to its child, round and task."""
