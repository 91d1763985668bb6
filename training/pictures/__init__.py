"""What the models of pictures share in training: media, blocks, fitting and export."""
