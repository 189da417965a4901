vulnlore_layer(PUBLIC vulnlore::codebase PRIVATE vulnlore::advisory vulnlore::features vulnlore::table)
