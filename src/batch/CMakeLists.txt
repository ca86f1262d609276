# These layers join the renderer to the files, which do not know each other.
tessera_add_part(headless COLD FOLDERS . ../regression)
