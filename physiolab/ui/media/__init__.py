"""Playing clips and loading pictures, in their right colours."""
