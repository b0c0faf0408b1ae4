"""What one scenario's runs show, for any page that rests on them."""
