"""What a reader sees on the pages of a PDF. Nothing here knows a study or a data format."""
