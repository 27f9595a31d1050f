"""Chapter 1: asking a tensor about itself, and changing its dtype, device, layout or tracking."""
