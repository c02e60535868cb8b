"""What players write and upload: their drafts and files, and the allowance that bounds them."""
