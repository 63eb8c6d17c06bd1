"""What results say, as plain values."""
